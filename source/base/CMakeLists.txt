target_sources(jiban_core PRIVATE control_groups.cc equation.cc law.cc machine.cc tasks.cc text.cc text_names.cc)
