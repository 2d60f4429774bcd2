include(CMakePackageConfigHelpers)

set(config_directory ${CMAKE_INSTALL_LIBDIR}/cmake/jiban)
install(TARGETS jiban jiban_core jiban_deal_ii EXPORT jiban_targets)
install(TARGETS ground_amplification city_response crustal_deformation discretization_comparison inspect_motion)
install(DIRECTORY include/jiban TYPE INCLUDE)

# The programs look for the report's scripts in ../share/jiban. The manual's links need the checkout's layout.
install(DIRECTORY report/jiban_report DESTINATION share/jiban PATTERN __pycache__ EXCLUDE)
install(DIRECTORY doc parameter_files tutorials DESTINATION share/jiban PATTERN build EXCLUDE PATTERN output EXCLUDE)
install(DIRECTORY applications DESTINATION share/jiban FILES_MATCHING PATTERN README.md PATTERN ground_amplification.cc
        PATTERN city_response.cc PATTERN crustal_deformation.cc PATTERN discretization_comparison.cc
        PATTERN *benchmark EXCLUDE)
install(FILES verification/README.md DESTINATION share/jiban/verification)
install(FILES README.md CHANGELOG.md DESTINATION share/jiban)
install(FILES scripts/render_waves.py DESTINATION share/jiban/scripts)

install(EXPORT jiban_targets NAMESPACE jiban:: FILE jibanTargets.cmake DESTINATION ${config_directory})

configure_package_config_file(cmake/jibanConfig.cmake.in jibanConfig.cmake INSTALL_DESTINATION ${config_directory})
write_basic_package_version_file(jibanConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/jibanConfig.cmake ${PROJECT_BINARY_DIR}/jibanConfigVersion.cmake
              cmake/jibanPrefix.cmake DESTINATION ${config_directory})
