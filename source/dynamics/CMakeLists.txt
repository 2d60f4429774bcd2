target_sources(jiban PRIVATE archive.cc equilibrium.cc ground.cc ground_parts.cc point_sources.cc smoothed_gradients.cc relaxation.cc side_loads.cc soil_columns.cc time_stepper.cc
  inelastic_soil.cc nodal_relaxation.cc device_ground.cc device_model.cc first_guess.cc step_engine.cc steps_ahead.cc)
