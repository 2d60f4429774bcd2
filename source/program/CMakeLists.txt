target_sources(jiban PRIVATE common_parameters.cc core_share.cc html_report.cc parameter_values.cc parameters.cc
  program.cc)

# The programs find the report's scripts beside them, here as in an installation.
file(GLOB_RECURSE report_scripts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/report
     ${PROJECT_SOURCE_DIR}/report/jiban_report/*.py ${PROJECT_SOURCE_DIR}/report/jiban_report/*.css)
foreach(script IN LISTS report_scripts)
  configure_file(${PROJECT_SOURCE_DIR}/report/${script} ${PROJECT_BINARY_DIR}/share/jiban/${script} COPYONLY)
endforeach()
if(NOT JIBAN_IS_TOP_LEVEL)
  include(${PROJECT_SOURCE_DIR}/cmake/jibanPrefix.cmake)
  jiban_tell_prefix(jiban ${PROJECT_BINARY_DIR})
endif()
