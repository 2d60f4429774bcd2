# The time step on GPUs. nvcc compiles one file, in a command of its own: with CUDA as a language of the project,
# the C++ flags, the linter and the installed package would all have to know about it.
set(JIBAN_CUDA AUTO CACHE STRING "Compile the GPU's code: ON, OFF, or AUTO for wherever nvcc works")
set_property(CACHE JIBAN_CUDA PROPERTY STRINGS AUTO ON OFF)
set(JIBAN_CUDA_ARCHITECTURES 80 90 CACHE STRING "Compute capabilities; later GPUs translate the code of the last")
option(JIBAN_CUDA_ALLOW_SPILLS "Build even if a GPU kernel spills registers" OFF)

if(POLICY CMP0116)
  cmake_policy(SET CMP0116 NEW)
endif()

set(JIBAN_NVCC_FLAGS -std=c++17 -O2 --extended-lambda --expt-relaxed-constexpr -ccbin ${CMAKE_CXX_COMPILER}
                     -Xcompiler=-fPIC)
foreach(architecture IN LISTS JIBAN_CUDA_ARCHITECTURES)
  list(APPEND JIBAN_NVCC_FLAGS -gencode=arch=compute_${architecture},code=sm_${architecture})
endforeach()
list(GET JIBAN_CUDA_ARCHITECTURES -1 architecture)
list(APPEND JIBAN_NVCC_FLAGS -gencode=arch=compute_${architecture},code=compute_${architecture})

# Sets `result` to what keeps CUDA from being used, or to nothing.
function(jiban_find_cuda_obstacle result)
  set(${result} "" PARENT_SCOPE)
  if(CMAKE_VERSION VERSION_LESS 3.20)
    set(${result} "it needs CMake 3.20 or later" PARENT_SCOPE)
  elseif(NOT CUDAToolkit_NVCC_EXECUTABLE OR NOT TARGET CUDA::cudart_static)
    set(${result} "found no CUDA 12 or later; put nvcc on the PATH or pass -DCUDAToolkit_ROOT=/its/prefix" PARENT_SCOPE)
  elseif(NOT JIBAN_WORKING_NVCC STREQUAL "${CUDAToolkit_NVCC_EXECUTABLE};${JIBAN_NVCC_FLAGS}")
    # Each nvcc accepts only some versions of the C++ compiler.
    set(probe ${CMAKE_BINARY_DIR}/CMakeFiles/cuda_probe.cu)
    file(WRITE ${probe} "__global__ void probe() {}\n")
    execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} ${JIBAN_NVCC_FLAGS} -c ${probe} -o ${probe}.o
                    RESULT_VARIABLE failed OUTPUT_VARIABLE output ERROR_VARIABLE output)
    if(failed)
      set(${result} "${CUDAToolkit_NVCC_EXECUTABLE} fails on an empty kernel:\n${output}" PARENT_SCOPE)
    else()
      set(JIBAN_WORKING_NVCC "${CUDAToolkit_NVCC_EXECUTABLE};${JIBAN_NVCC_FLAGS}" CACHE INTERNAL "")
    endif()
  endif()
endfunction()

set(JIBAN_HAS_CUDA OFF)
if(JIBAN_CUDA)
  find_package(CUDAToolkit 12 QUIET)
  jiban_find_cuda_obstacle(obstacle)
  string(TOUPPER ${JIBAN_CUDA} choice)
  if(obstacle STREQUAL "")
    set(JIBAN_HAS_CUDA ON)
    message(STATUS "The GPU's code is compiled with CUDA ${CUDAToolkit_VERSION}")
  elseif(choice STREQUAL AUTO)
    message(STATUS "The GPU's code is left out: ${obstacle}")
  else()
    message(FATAL_ERROR "JIBAN_CUDA is ${JIBAN_CUDA}, but the GPU's code cannot be compiled: ${obstacle}")
  endif()
endif()

# Adds source/device to a library of the calling folder.
function(jiban_add_device_code target)
  get_filename_component(root ${CMAKE_CURRENT_FUNCTION_LIST_DIR} DIRECTORY)
  set(folder ${root}/source/device)
  target_sources(${target} PRIVATE ${folder}/host.cc ${folder}/plan.cc)
  if(NOT JIBAN_HAS_CUDA)
    target_sources(${target} PRIVATE ${folder}/no_gpu.cc)
    return()
  endif()

  set(flags ${JIBAN_NVCC_FLAGS} -I${root}/include -I${root}/source -Xptxas=--warn-on-spills)
  if(NOT JIBAN_CUDA_ALLOW_SPILLS)
    list(APPEND flags -Xptxas=--warning-as-error)
  endif()
  if(JIBAN_WERROR)
    list(APPEND flags --Werror=all-warnings)
  endif()
  set(object ${CMAKE_CURRENT_BINARY_DIR}/gpu.cu.o)
  add_custom_command(OUTPUT ${object} DEPENDS ${folder}/gpu.cu DEPFILE ${object}.d VERBATIM
                     COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${CUDAToolkit_NVCC_EXECUTABLE} ${flags}
                             -MD -MT ${object} -MF ${object}.d -c ${folder}/gpu.cu -o ${object}
                     COMMENT "Building the GPU's code")
  target_sources(${target} PRIVATE ${object})

  # The static runtime looks for a driver only when it is called, so programs start without one. It is named by
  # its path, which the installed package can pass on.
  get_target_property(runtime CUDA::cudart_static IMPORTED_LOCATION)
  target_link_libraries(${target} PRIVATE ${runtime} ${CMAKE_DL_LIBS} pthread rt)
endfunction()
