target_sources(jiban PRIVATE checkpoint_folder.cc checkpoint_pieces.cc disk.cc time_series.cc
  companion_columns.cc history_files.cc receiver_measures.cc receiver_output.cc
  results_folder.cc snapshots.cc soil_curves.cc strain_output.cc stress_envelope.cc surface_maps.cc vtk_file.cc)
