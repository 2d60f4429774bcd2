target_sources(jiban PRIVATE cell_fields.cc companion_columns.cc depth_profile.cc receiver_measures.cc receiver_output.cc soil_curves.cc
  soil_sections.cc strain_output.cc stress_envelope.cc surface_maps.cc)
