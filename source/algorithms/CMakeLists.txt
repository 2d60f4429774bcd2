target_sources(jiban_core PRIVATE error_forecast.cc spectrum.cc step_classes.cc)
