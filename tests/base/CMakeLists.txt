jiban_core_test(test_base control_groups.cc text.cc table.cc receiver.cc spreadsheet.cc units.cc)
target_link_libraries(test_base PRIVATE GDAL::GDAL)

# The parameter files need no deal.II, although their module does.
jiban_core_test(test_parameters parameter_files.cc ${PROJECT_SOURCE_DIR}/source/program/parameters.cc
                ${PROJECT_SOURCE_DIR}/source/program/parameter_values.cc)
target_link_libraries(test_parameters PRIVATE Boost::headers)
