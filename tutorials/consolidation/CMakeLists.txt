cmake_minimum_required(VERSION 3.18)
project(consolidation LANGUAGES C CXX)

# The law's loops vectorise only in an optimised build.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(jiban REQUIRED)
add_executable(consolidation consolidation.cc)
target_link_libraries(consolidation PRIVATE jiban::jiban)
