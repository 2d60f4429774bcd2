# Gmsh makes meshes for these tests, and reads them for comparison.
find_path(GMSH_INCLUDE_DIR gmsh.h REQUIRED)
find_library(GMSH_LIBRARY gmsh REQUIRED)

jiban_core_test(test_mesh_file generated.cc handwritten.cc)
target_include_directories(test_mesh_file SYSTEM PRIVATE ${GMSH_INCLUDE_DIR})
target_link_libraries(test_mesh_file PRIVATE ${GMSH_LIBRARY})
target_compile_definitions(test_mesh_file PRIVATE JIBAN_EXAMPLES="${PROJECT_SOURCE_DIR}/parameter_files")
