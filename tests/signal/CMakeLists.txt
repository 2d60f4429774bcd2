jiban_core_test(test_signal columns.cc components.cc formats.cc input_motion.cc measures.cc miniseed.cc
                running_measures.cc)
target_include_directories(test_signal SYSTEM PRIVATE ${MSEED_INCLUDE_DIR})
target_link_libraries(test_signal PRIVATE ${MSEED_LIBRARY} GDAL::GDAL)

jiban_core_test(test_inspect_motion inspect_motion.cc)
target_link_libraries(test_inspect_motion PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(test_inspect_motion PRIVATE INSPECT_MOTION="$<TARGET_FILE:inspect_motion>")
add_dependencies(test_inspect_motion inspect_motion)

jiban_core_test(test_source source.cc source_formats.cc)
