jiban_core_test(test_kernels accelerations.cc kernels.cc sparse_cholesky.cc step_classes.cc)

# The same source with the narrower instruction sets that this processor can also run.
include(CheckCXXSourceRuns)
check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"x86-64\"); }" JIBAN_RUNS_x86-64)
check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"x86-64-v3\"); }" JIBAN_RUNS_x86-64-v3)
foreach(arch x86-64 x86-64-v3)
  if(JIBAN_RUNS_${arch})
    set(name test_kernels_${arch})
    add_executable(${name} kernels.cc sparse_cholesky.cc ${PROJECT_SOURCE_DIR}/source/kernels/sparse_cholesky.cc
                           ${PROJECT_SOURCE_DIR}/source/kernels/cell_chunks.cc
                           ${PROJECT_SOURCE_DIR}/source/kernels/elastic_kernel.cc
                           ${PROJECT_SOURCE_DIR}/source/kernels/thread_sets.cc ${PROJECT_SOURCE_DIR}/source/base/tasks.cc)
    jiban_set_up_target(${name})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
    target_compile_options(${name} PRIVATE -march=${arch})
    target_link_libraries(${name} PRIVATE GTest::gtest_main Threads::Threads ${METIS_LIBRARY} ${CHOLMOD_LIBRARY})
    target_include_directories(${name} SYSTEM PRIVATE ${CHOLMOD_INCLUDE_DIR})
    add_test(NAME ${name} COMMAND ${name})
  endif()
endforeach()

jiban_core_test(test_device device_operator.cc device_steps.cc)
target_link_libraries(test_device PRIVATE jiban_gpu_reference)
