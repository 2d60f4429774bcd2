target_sources(jiban PRIVATE archive.cc carried_masses.cc explicit_engine.cc explicit_plan.cc local_steps.cc
               step_engine.cc steps_ahead.cc time_stepper.cc)
