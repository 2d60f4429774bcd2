jiban_core_test(test_buildings building_types.cc district.cc shear_building.cc)
target_compile_definitions(test_buildings PRIVATE JIBAN_PARAMETER_FILES="${PROJECT_SOURCE_DIR}/parameter_files")
