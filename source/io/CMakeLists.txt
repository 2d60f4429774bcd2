target_sources(jiban PRIVATE checkpoint_folder.cc checkpoint_pieces.cc disk.cc history_files.cc results_folder.cc
  snapshots.cc time_series.cc vtk_file.cc)
