target_sources(jiban PRIVATE adaptivity.cc block_preconditioner.cc eigenmodes.cc field_set.cc field_solver.cc gmres.cc integrals.cc
  jacobian.cc newton.cc point_sets.cc problem.cc schemes.cc)
