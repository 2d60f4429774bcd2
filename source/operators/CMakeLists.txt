# deal.II's templates at full width. They get the optimisation that deal.II itself uses.
set(wide_sources
  wide/matrix_free.cc wide/cell_factory.cc wide/face_factory.cc wide/hanging_node_factory.cc
  hexahedral/cell_double.cc hexahedral/cell_float.cc)
set_source_files_properties(${wide_sources} TARGET_DIRECTORY jiban PROPERTIES COMPILE_OPTIONS -O2)

target_sources(jiban PRIVATE ${wide_sources} hexahedral/material_points.cc hexahedral/operator.cc hexahedral/setup.cc
  discontinuous/batches.cc discontinuous/inverse_mass.cc discontinuous/operator.cc
  background.cc block_operator.cc body.cc coarsening.cc constraints.cc dashpots.cc discretization.cc face_pieces.cc fields.cc
  held_entries.cc lumping.cc model_checks.cc octree.cc operator.cc point_geometry.cc point_rule.cc probes.cc quadrature.cc space.cc
  spectral.cc several_vectors.cc short_messages.cc tetrahedral.cc transfers.cc)

set_property(SOURCE wide/matrix_free.cc hexahedral/material_points.cc hexahedral/operator.cc TARGET_DIRECTORY jiban
             APPEND PROPERTY COMPILE_OPTIONS ${JIBAN_WIDE_FLAGS})
