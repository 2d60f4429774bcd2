#include "support/scratch_folder.h"

#include <jiban/mesh/named_mesh.h>
#include <jiban/operators/fields.h>

#include <deal.II/dofs/dof_accessor.h>

#include <gtest/gtest.h>

namespace jiban {
namespace {

/// Two tetrahedra of different volumes, far from the origin, with some triangles in physical surfaces.
std::string two_cells(const std::string &triangles, const unsigned int n_triangles) {
  return "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n3\n2 7 \"Lid\"\n3 1 \"steel\"\n3 2 "
         "\"rubber\"\n"
         "$EndPhysicalNames\n$Nodes\n5\n1 100 0 0\n2 102 0 0\n3 100 3 0\n4 100 0 1\n5 100 0 "
         "-4\n$EndNodes\n$Elements\n" +
         std::to_string(2 + n_triangles) + '\n' + triangles +
         "8 4 2 1 1 1 2 3 4\n9 4 2 2 2 1 3 2 5\n$EndElements\n";
}

TEST(NamedMesh, KeepsThePlaceAndFindsGroupsByName) {
  const ScratchFolder folder;
  const NamedMesh mesh(folder.write("two.msh", two_cells("1 2 2 7 1 1 2 4\n2 2 2 8 2 1 3 5\n", 2)),
                       MPI_COMM_WORLD);
  EXPECT_TRUE(mesh.warnings.empty());
  const Space space(*mesh.cells, {mesh.element, 1}, 1);
  const auto moment = [&](const std::string &name) {
    return 5 *
           integrate_traction(space, mesh.boundary(name), [](const auto &p) { return p[0]; }).mean_value();
  };
  EXPECT_NEAR(moment("lid"), 100 + 2. / 3, 1e-9);
  EXPECT_NEAR(moment("8"), 600, 1e-9);
  for (const auto &cell : space.cells())
    EXPECT_EQ(cell->material_id(), mesh.material(cell->center()[2] > 0 ? "Steel" : "rubber"));
  EXPECT_THROW(mesh.boundary("base"), InputError);
  EXPECT_THROW(mesh.material(""), InputError);
  EXPECT_THROW(NamedMesh(folder.write("twice.msh", two_cells("1 2 2 7 1 1 2 4\n2 2 2 8 2 1 2 4\n", 2)),
                         MPI_COMM_WORLD),
               InputError);
}

} // namespace
} // namespace jiban
