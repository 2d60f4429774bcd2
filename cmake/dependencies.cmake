find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(GDAL 3.6 REQUIRED)
find_package(Threads REQUIRED)
find_library(METIS_LIBRARY metis REQUIRED)
find_library(CHOLMOD_LIBRARY cholmod REQUIRED)
find_path(CHOLMOD_INCLUDE_DIR cholmod.h PATH_SUFFIXES suitesparse REQUIRED)
find_library(GEOS_C_LIBRARY geos_c REQUIRED)
find_path(GEOS_INCLUDE_DIR geos_c.h REQUIRED)
find_library(MSEED_LIBRARY mseed REQUIRED)
find_path(MSEED_INCLUDE_DIR libmseed.h REQUIRED)

if(JIBAN_WITH_DEAL_II)
  find_package(deal.II 9.4 QUIET HINTS ${DEAL_II_DIR} $ENV{DEAL_II_DIR})
  if(NOT deal.II_FOUND OR NOT (DEAL_II_WITH_MPI AND DEAL_II_WITH_P4EST AND DEAL_II_WITH_TRILINOS
                               AND DEAL_II_WITH_LAPACK))
    message(FATAL_ERROR "Jiban needs deal.II 9.4 or later with MPI, p4est, Trilinos and LAPACK. On Debian, "
                        "scripts/install_packages gets it; elsewhere pass -DDEAL_II_DIR=/its/prefix.")
  endif()
  find_package(BLAS REQUIRED)
  find_package(ZLIB REQUIRED)
  find_library(MUMPS_LIBRARY dmumps REQUIRED)
  find_path(MUMPS_INCLUDE_DIR dmumps_c.h REQUIRED)

  # deal.II's own macros would also impose its optimisation and debug flags, which double the build time.
  if(CMAKE_BUILD_TYPE STREQUAL Debug)
    set(deal_ii_build DEBUG)
  else()
    set(deal_ii_build RELEASE)
  endif()
  include(${DEAL_II_TARGET_CONFIG})
  add_library(jiban_deal_ii INTERFACE)
  target_include_directories(jiban_deal_ii SYSTEM INTERFACE ${DEAL_II_INCLUDE_DIRS})
  target_compile_definitions(jiban_deal_ii INTERFACE ${DEAL_II_USER_DEFINITIONS}
                                                     ${DEAL_II_USER_DEFINITIONS_${deal_ii_build}})
  target_link_libraries(jiban_deal_ii INTERFACE ${DEAL_II_TARGET_${deal_ii_build}})
  # Loading only the libraries that a program calls shortens its start.
  target_link_options(jiban_deal_ii INTERFACE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
endif()
