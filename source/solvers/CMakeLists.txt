target_sources(jiban PRIVATE assembled_solver.cc banded_solver.cc block_jacobi.cc chebyshev.cc cycles.cc direct_solver.cc
  fp21_jacobi.cc jacobi_cg.cc linear_problem.cc lockstep.cc methods.cc mixed_precision.cc multigrid.cc region_solver.cc
  selective_cycle.cc tangent_solver.cc)
