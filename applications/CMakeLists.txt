add_subdirectory(inspect_motion)

if(JIBAN_WITH_DEAL_II)
  add_executable(ground_amplification ground_amplification/ground_amplification.cc)
  add_executable(city_response city_response/city_response.cc)
  set(files condensed_methods.cc condensed_system.cc cubes.cc discretization_comparison.cc formula.cc methods.cc
            obstacles.cc problem.cc settings.cc tables.cc waves.cc)
  list(TRANSFORM files PREPEND discretization_comparison/)
  add_executable(discretization_comparison ${files})
  jiban_join_sources(discretization_comparison)
  target_link_libraries(discretization_comparison PRIVATE BLAS::BLAS nlohmann_json::nlohmann_json)
  add_executable(crustal_deformation crustal_deformation/boxes.cc crustal_deformation/crust.cc
                                     crustal_deformation/crustal_deformation.cc)
  jiban_join_sources(crustal_deformation)
  add_executable(benchmark benchmark/benchmark.cc benchmark/direct.cc benchmark/hexahedra.cc benchmark/race.cc
                           benchmark/solvers.cc benchmark/simplex_factory.cc benchmark/ceilings.cc benchmark/tetrahedra.cc)
  target_compile_options(benchmark PRIVATE ${JIBAN_WIDE_FLAGS})
  # Otherwise the loader would put the kernels that are recompiled here in the place of deal.II's own.
  set_source_files_properties(benchmark/hexahedra.cc PROPERTIES COMPILE_OPTIONS -fvisibility-inlines-hidden)
  set_source_files_properties(benchmark/simplex_factory.cc PROPERTIES COMPILE_OPTIONS -O2)
  set(files messages.cc runner.cc scaling.cc step_benchmark.cc techniques.cc)
  list(TRANSFORM files PREPEND step_benchmark/)
  add_executable(step_benchmark ${files})
  jiban_join_sources(step_benchmark)
  foreach(name ground_amplification city_response crustal_deformation discretization_comparison benchmark step_benchmark)
    jiban_set_up_product(${name})
    target_link_libraries(${name} PRIVATE jiban::jiban)
  endforeach()
endif()
