# Debian's numpy, pytest and VTK serve Debian's Python, which need not be the first on PATH.
find_program(JIBAN_PYTHON python3 HINTS /usr/bin REQUIRED DOC "A Python with pytest, numpy, scipy, VTK and GDAL")

set(environment
  JIBAN_BIN=${PROJECT_BINARY_DIR}/bin
  JIBAN_SHARED=${JIBAN_SHARED}
  JIBAN_MPIEXEC=${DEAL_II_MPIEXEC}
  PYTHONDONTWRITEBYTECODE=1)

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  get_filename_component(name ${file} NAME_WE)
  string(REPLACE test_ program_ name ${name})
  add_test(NAME ${name} COMMAND ${JIBAN_PYTHON} -m pytest -q -ra -p no:cacheprovider ${file})
  # conftest.py turns a file whose tests were all skipped into exit status 77.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 1800)
endforeach()

# These keep two ranks busy throughout; the others spend most of their time starting the program.
set_tests_properties(program_acceptance program_ranks program_restart program_solvers PROPERTIES PROCESSORS 2)
