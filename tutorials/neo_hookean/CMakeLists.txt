cmake_minimum_required(VERSION 3.18)
project(neo_hookean LANGUAGES C CXX)

# The law's loops vectorise only in an optimised build.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(jiban REQUIRED)
add_executable(neo_hookean neo_hookean.cc)
target_link_libraries(neo_hookean PRIVATE jiban::jiban)
