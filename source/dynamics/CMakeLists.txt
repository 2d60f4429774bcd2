target_sources(jiban PRIVATE absorbing_layers.cc columns.cc device_archive.cc device_engine.cc device_ground.cc geostatic_stress.cc device_model.cc ground.cc ground_parts.cc
  inelastic_soil.cc nodal_relaxation.cc point_sources.cc side_loads.cc smoothed_gradients.cc
  soil_columns.cc static_solver.cc static_stage.cc)
