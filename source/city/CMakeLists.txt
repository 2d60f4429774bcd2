target_sources(jiban PRIVATE building_output.cc buildings.cc demands.cc footings.cc)
