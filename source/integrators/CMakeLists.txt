target_sources(jiban PRIVATE archive.cc step_engine.cc steps_ahead.cc time_stepper.cc)
