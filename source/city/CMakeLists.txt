target_sources(jiban PRIVATE base_tangent.cc building_output.cc buildings.cc footings.cc)
