target_sources(jiban_core PRIVATE dataset_files.cc features.cc footprint_checks.cc footprint_file.cc
                                  footprint_integration.cc footprint_tables.cc gdal_access.cc geotiff.cc projection.cc raster.cc
                                  raster_reading.cc raster_window.cc shapes.cc)
target_include_directories(jiban_core SYSTEM PRIVATE ${GEOS_INCLUDE_DIR})
target_link_libraries(jiban_core PRIVATE ${GEOS_C_LIBRARY} $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
