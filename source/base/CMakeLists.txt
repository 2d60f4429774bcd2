target_sources(jiban_core PRIVATE control_groups.cc equation.cc faults.cc law.cc machine.cc tasks.cc text.cc text_names.cc)
