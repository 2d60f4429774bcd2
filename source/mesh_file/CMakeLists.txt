target_sources(jiban_core PRIVATE cells.cc faces.cc gmsh_reader.cc mesh_file.cc)
