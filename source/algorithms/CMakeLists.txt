target_sources(jiban_core PRIVATE spectrum.cc)
