# KISS FFT's C++ template needs no library, and works in double precision whatever the library was built for.
find_path(KISSFFT_INCLUDE_DIR kissfft/kissfft.hh REQUIRED)
target_include_directories(jiban_core SYSTEM PRIVATE ${KISSFFT_INCLUDE_DIR})

target_sources(jiban_core PRIVATE
  agency_formats.cc
  column_format.cc
  column_header.cc
  column_series.cc
  components.cc
  corrections.cc
  cosmos_format.cc
  direction.cc
  fourier.cc
  horizontal.cc
  input_motion.cc
  measures.cc
  miniseed_format.cc
  peer_format.cc
  record.cc
  record_text.cc
  record_titles.cc
  resample.cc
  running_jma.cc
  running_measures.cc
  running_spectra.cc
  sac_format.cc
  suite_table.cc
  target_spectrum.cc)

target_include_directories(jiban_core SYSTEM PRIVATE ${MSEED_INCLUDE_DIR})
target_link_libraries(jiban_core PRIVATE ${MSEED_LIBRARY})

find_path(MUPARSER_INCLUDE_DIR muParser.h REQUIRED)
find_library(MUPARSER_LIBRARY muparser REQUIRED)
target_include_directories(jiban_core SYSTEM PRIVATE ${MUPARSER_INCLUDE_DIR})
target_link_libraries(jiban_core PRIVATE ${MUPARSER_LIBRARY})
target_sources(jiban_core PRIVATE source.cc source_cmt.cc source_srf.cc source_table.cc source_tensor.cc
                                  source_time_function.cc)
