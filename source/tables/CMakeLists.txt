target_sources(jiban_core PRIVATE crust.cc file_stems.cc names.cc receiver.cc spreadsheet.cc table.cc table_cells.cc table_fields.cc
  table_layout.cc units.cc)
