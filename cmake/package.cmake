# The Debian package. scripts/package builds it for x86-64-v3; one from another build says what it needs instead.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Jiban developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "3D earthquake response of ground and buildings")
set(CPACK_PACKAGE_DESCRIPTION "Programs and a matrix-free finite element library, built for -march=${JIBAN_ARCH}.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
if(NOT JIBAN_ARCH STREQUAL x86-64-v3)
  string(REGEX REPLACE "[^a-zA-Z0-9]" "." suffix ${JIBAN_ARCH})
  set(CPACK_DEBIAN_PACKAGE_VERSION ${PROJECT_VERSION}+${suffix})
endif()
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# Open MPI needs its launcher even for one rank, and MUMPS is slow on the reference BLAS.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openmpi-bin, libopenblas0, python3-matplotlib")

# What a program on the library needs.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS g++ cmake make libdeal.ii-dev libmumps-dev libboost-program-options-dev
       zlib1g-dev libgdal-dev libgeos-dev libmuparser-dev libmetis-dev libsuitesparse-dev libmseed-dev)
include(CPack)
