target_sources(jiban_core PRIVATE backbone.cc constant_q.cc curve_table.cc iwan.cc iwan_fit.cc profile.cc relaxation.cc)
target_sources(jiban_core PRIVATE boring_log.cc built_in_curves.cc layer.cc layer_table.cc overburden.cc prestressed.cc undersides.cc)
