jiban_core_test(test_geo datasets.cc footprint_fields.cc footprint_formats.cc footprint_results.cc footprints.cc
                         map_statements.cc raster.cc)
target_link_libraries(test_geo PRIVATE GDAL::GDAL)
