target_sources(jiban PRIVATE box_cutting.cc box_forest.cc distribution.cc divided_plan.cc drape.cc draped_plan.cc extrusion.cc
  ground_mesh.cc padded_plan.cc
  imported_mesh.cc imported_plan.cc lattice.cc layered_grid.cc mesh_plan.cc relief_plan.cc stratigraphy.cc tent_mesher.cc tent_sweep.cc)
