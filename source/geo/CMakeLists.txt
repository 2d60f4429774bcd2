target_sources(jiban_core PRIVATE ascii_grid.cc citygml.cc dataset_files.cc datasets.cc feature_places.cc
                                  feature_shapes.cc feature_table.cc feature_values.cc features.cc field_roles.cc
                                  footprint_checks.cc footprint_file.cc footprint_integration.cc
                                  footprint_tables.cc gdal_access.cc gdal_drivers.cc geotiff.cc projection.cc
                                  raster.cc raster_reading.cc raster_window.cc shapes.cc transformation.cc
                                  vertical_axis.cc)
target_include_directories(jiban_core SYSTEM PRIVATE ${GEOS_INCLUDE_DIR})
target_link_libraries(jiban_core PRIVATE ${GEOS_C_LIBRARY} $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
