target_sources(jiban PRIVATE collective.cc roll_call.cc)
