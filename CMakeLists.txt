cmake_minimum_required(VERSION 3.18)
project(jiban VERSION 0.2.0 LANGUAGES C CXX)

# Within another project, as through FetchContent, only what that one links to is built.
string(COMPARE EQUAL ${PROJECT_SOURCE_DIR} ${CMAKE_SOURCE_DIR} JIBAN_IS_TOP_LEVEL)

set(JIBAN_ARCH native CACHE STRING "Processor to build for: the value of -march")
option(JIBAN_WERROR "Treat warnings in the library and the applications as errors" OFF)
option(JIBAN_UNITY "Compile each module as one file; turn it off for quicker rebuilds while editing" ON)
option(JIBAN_TESTS "Build the tests" ${JIBAN_IS_TOP_LEVEL})
option(JIBAN_WITH_DEAL_II "Build the modules and programs that need deal.II" ON)

include(GNUInstallDirs)
include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/cuda.cmake)

add_subdirectory(source)
if(JIBAN_IS_TOP_LEVEL OR JIBAN_TESTS)
  add_subdirectory(applications)
else()
  add_subdirectory(applications EXCLUDE_FROM_ALL)
endif()
if(JIBAN_WITH_DEAL_II AND JIBAN_IS_TOP_LEVEL)
  include(cmake/install.cmake)
  include(cmake/package.cmake)
endif()

if(JIBAN_TESTS)
  enable_testing()
  add_subdirectory(gpu)
  add_subdirectory(tests)
endif()
