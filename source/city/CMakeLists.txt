target_sources(jiban PRIVATE building_output.cc buildings.cc footings.cc)
