target_sources(jiban_core PRIVATE control_groups.cc law.cc machine.cc names.cc receiver.cc table.cc table_cells.cc table_fields.cc
                                  spreadsheet.cc table_layout.cc tasks.cc text.cc text_names.cc units.cc)
