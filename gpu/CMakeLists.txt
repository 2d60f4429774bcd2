# The test and benchmark of the GPU's code. It is part of Jiban's tests, and also a project of its own that needs
# only CMake and CUDA; see doc/gpu.md.
cmake_minimum_required(VERSION 3.18)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(jiban_gpu LANGUAGES CXX)
  set(JIBAN_ARCH native CACHE STRING "Processor to build for: the value of -march")
  set(JIBAN_CUDA ON CACHE STRING "Compile the GPU's code: ON, OFF, or AUTO for wherever nvcc works")
  set(JIBAN_UNITY ON)
  include(../cmake/compiler.cmake)
  include(../cmake/cuda.cmake)
  enable_testing()

  add_library(jiban_core STATIC ../source/algorithms/error_forecast.cc ../source/algorithms/spectrum.cc ../source/base/tasks.cc
              ../source/soil/constant_q.cc ../source/soil/iwan.cc ../source/soil/iwan_fit.cc ../source/soil/relaxation.cc
              ../source/soil/backbone.cc ../source/soil/built_in_curves.cc ../source/soil/layer.cc ../source/base/text.cc)
  jiban_set_up_product(jiban_core)
  target_include_directories(jiban_core PUBLIC ../include ../source)
  target_compile_options(jiban_core PUBLIC -march=${JIBAN_ARCH})
  jiban_add_device_code(jiban_core)
endif()

find_package(Threads REQUIRED)

# The model and the independent solver, which the unit tests use too.
add_library(jiban_gpu_reference STATIC assembly.cc block.cc plain_cell.cc plain_stepper.cc)
jiban_set_up_product(jiban_gpu_reference)
jiban_join_sources(jiban_gpu_reference)
target_include_directories(jiban_gpu_reference PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(jiban_gpu_reference PUBLIC jiban_core Threads::Threads)

add_executable(gpu_benchmark checks.cc host_bench.cc main.cc timings.cc)
jiban_set_up_product(gpu_benchmark)
target_link_libraries(gpu_benchmark PRIVATE jiban_gpu_reference)
if(JIBAN_HAS_CUDA AND TARGET CUDA::cusparse)
  target_sources(gpu_benchmark PRIVATE gpu_bench.cc)
  target_link_libraries(gpu_benchmark PRIVATE CUDA::cusparse)
else()
  target_sources(gpu_benchmark PRIVATE no_gpu_bench.cc)
endif()
jiban_join_sources(gpu_benchmark)

add_test(NAME gpu_benchmark_on_host COMMAND gpu_benchmark --host --dofs 2000)
add_test(NAME gpu_benchmark_without_gpu COMMAND gpu_benchmark)
set_tests_properties(gpu_benchmark_without_gpu PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=-1
                     PASS_REGULAR_EXPRESSION "There is no usable GPU.*--host")
