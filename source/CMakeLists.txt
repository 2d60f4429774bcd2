# jiban_core holds the modules that need no deal.II, and so compile and link in seconds.
add_library(jiban_core STATIC)
jiban_set_up_product(jiban_core)
target_include_directories(jiban_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                             $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(jiban_core PUBLIC cxx_std_17)
# A program's own laws are compiled in the program, and need the same flags to fill the lanes.
target_compile_options(jiban_core PUBLIC -march=${JIBAN_ARCH} INTERFACE ${JIBAN_VECTOR_FLAGS})
target_compile_definitions(jiban_core PUBLIC JIBAN_VERSION="${PROJECT_VERSION}")
target_link_libraries(jiban_core PRIVATE Boost::headers GDAL::GDAL Threads::Threads ${METIS_LIBRARY}
                                         ${CHOLMOD_LIBRARY})
# GDAL is slow to load, so only the programs that call it should do so.
target_link_options(jiban_core INTERFACE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)

foreach(module base algorithms kernels tables soil signal column geo mesh_file city/models)
  add_subdirectory(${module})
endforeach()
jiban_join_sources(jiban_core kernels)
jiban_add_device_code(jiban_core)

# Only programs can run code before their libraries start, and nothing calls these files.
target_sources(jiban_core PRIVATE base/nohup.cc base/processor_check.cc)
set(is_program $<AND:$<PLATFORM_ID:Linux>,$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>>)
foreach(symbol jiban_check_processor jiban_keep_nohup)
  target_link_options(jiban_core INTERFACE $<${is_program}:LINKER:--undefined=${symbol}>)
endforeach()

if(JIBAN_WITH_DEAL_II)
  add_library(jiban STATIC)
  add_library(jiban::jiban ALIAS jiban)
  jiban_set_up_product(jiban)
  target_link_libraries(jiban PUBLIC jiban_core jiban_deal_ii PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
                        Boost::program_options ZLIB::ZLIB ${MUMPS_LIBRARY} ${CMAKE_DL_LIBS})
  target_include_directories(jiban SYSTEM PRIVATE ${MUMPS_INCLUDE_DIR})

  foreach(module parallel operators solvers equations integrators io program mesh dynamics output city study)
    add_subdirectory(${module})
  endforeach()
  jiban_join_sources(jiban hexahedral wide)
endif()
