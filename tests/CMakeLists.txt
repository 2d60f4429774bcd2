find_package(GTest REQUIRED)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(JIBAN_SHARED ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
    "Reference cases and real data; the tests that use them are skipped without")

# What scripts/test_debug builds. It runs the tests with the label assertions.
add_custom_target(assertion_tests)

# A GoogleTest program for modules without deal.II.
function(jiban_core_test name)
  add_executable(${name} ${ARGN})
  jiban_set_up_target(${name})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(${name} PRIVATE -O1)
  target_compile_definitions(${name} PRIVATE JIBAN_SHARED="${JIBAN_SHARED}")
  target_link_libraries(${name} PRIVATE jiban_core GTest::gmock GTest::gtest_main)
  jiban_join_sources(${name})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS quick)
  if(name MATCHES "^test_(soil|signal|kernels|mesh_file|buildings)$")
    set_property(TEST ${name} APPEND PROPERTY LABELS assertions)
    add_dependencies(assertion_tests ${name})
  endif()
endfunction()

foreach(module base soil signal geo kernels mesh_file buildings)
  add_subdirectory(${module})
endforeach()
add_subdirectory(fuzz)

if(JIBAN_WITH_DEAL_II)
  # Linking to deal.II is slow, so the modules that need it share one program.
  add_executable(test_library support/mpi_main.cc mesh/ground_mesh.cc mesh/named_mesh.cc mesh/relief.cc
                 operators/locking.cc operators/all_operators.cc operators/elasticity.cc operators/misuse.cc operators/spectral.cc operators/weak_form.cc solvers/convergence.cc solvers/methods.cc solvers/techniques.cc
                 solvers/octree.cc equations/jacobians.cc equations/solutions.cc own_kernel/own_kernel.cc
                 dynamics/explicit_steps.cc dynamics/ground_parts.cc dynamics/time_stepper.cc output/limits.cc)
  jiban_set_up_target(test_library)
  jiban_join_sources(test_library)
  target_include_directories(test_library PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(test_library PRIVATE -O1)
  target_link_libraries(test_library PRIVATE jiban::jiban GTest::gtest)
  foreach(ranks 1 2 3)
    set(name test_library_on_${ranks})
    add_test(NAME ${name} COMMAND ${DEAL_II_MPIEXEC} -np ${ranks} $<TARGET_FILE:test_library>)
    # Open MPI jobs that share a temporary folder can remove each other's files.
    set(environment OMP_NUM_THREADS=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
                    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe PRTE_MCA_hwloc_default_binding_policy=none
                    OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_hwloc_base_binding_policy=none
                    OMPI_MCA_orte_tmpdir_base=${CMAKE_CURRENT_BINARY_DIR}/${name})
    set_tests_properties(${name} PROPERTIES PROCESSORS ${ranks} TIMEOUT 1200 ENVIRONMENT "${environment}")
  endforeach()
  # scripts/test_debug runs the quickest suites, because deal.II's assertions slow them about thirty times.
  if(CMAKE_BUILD_TYPE STREQUAL Debug)
    add_dependencies(assertion_tests test_library)
    add_test(NAME test_library_briefly COMMAND ${DEAL_II_MPIEXEC} -np 2 $<TARGET_FILE:test_library>
             "--gtest_filter=*Mesh.*:BoxCutting.*:LayeredGrid.*:DualNumbers.*:OwnKernel.*:LinearProblem.*:*/Misuse.*:*/AveragedVolume.*:GeneralizedAlpha.*")
    set_tests_properties(test_library_briefly PROPERTIES PROCESSORS 2 LABELS assertions ENVIRONMENT "${environment}")
  endif()

  foreach(name faulty_study two_excitations)
    add_executable(${name} programs/${name}.cc)
    jiban_set_up_target(${name})
    target_compile_options(${name} PRIVATE -O0)
    target_link_libraries(${name} PRIVATE jiban::jiban)
  endforeach()

  # The tests build the tutorials against the installed package. These targets show them to the linter.
  foreach(name adaptivity advection consolidation heat_conduction neo_hookean own_kernel soil_law)
    add_executable(${name} EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/tutorials/${name}/${name}.cc)
    jiban_set_up_target(${name})
    target_link_libraries(${name} PRIVATE jiban::jiban)
  endforeach()

  add_subdirectory(programs)
endif()
