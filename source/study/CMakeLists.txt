target_sources(jiban PRIVATE boundaries.cc checkpoints.cc city.cc cost.cc decay.cc duration.cc earlier_defaults.cc
  ground_observers.cc idle_settings.cc lowest_mode.cc memory.cc physics.cc placement.cc read_ground.cc
  receiver_observer.cc resolution.cc ringing.cc run.cc scheme_choice.cc shake.cc simulation.cc site.cc site_settings.cc
  softening.cc summary.cc summary_file.cc
  column_run.cc fading.cc gravity_observer.cc slopes.cc records.cc site_column.cc statistics.cc sublayers.cc suite.cc suite_folder.cc suite_results.cc)
