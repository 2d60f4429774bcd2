target_sources(jiban_core PRIVATE block_matrix.cc cell_chunks.cc contraction.cc elastic_kernel.cc lane_access.cc
  law_kernel.cc midpoint_kernel.cc stress_kernel.cc sparse_cholesky.cc spectral_kernel.cc thread_sets.cc)
set_source_files_properties(sparse_cholesky.cc TARGET_DIRECTORY jiban_core
                            PROPERTIES COMPILE_OPTIONS "-isystem;${CHOLMOD_INCLUDE_DIR}")
