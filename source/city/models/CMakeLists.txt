target_sources(jiban_core PRIVATE building_types.cc code_levels.cc district.cc hazus_classes.cc shear_building.cc
                                  storey_equilibrium.cc type_table.cc)
