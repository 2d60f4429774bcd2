target_sources(jiban PRIVATE collective.cc restriction.cc roll_call.cc)
