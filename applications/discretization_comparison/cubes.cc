#include "cubes.h"

#include <jiban/mesh/ground_mesh.h>

#include <deal.II/distributed/tria.h>
#include <deal.II/grid/grid_generator.h>
#include <deal.II/grid/manifold.h>

namespace comparison {

namespace {

/// Moves the middle of the cube along its diagonal by an eighth of an edge on each axis.
class Bulge : public dealii::ChartManifold<3> {
public:
  using Point = dealii::Point<3>;

  std::unique_ptr<dealii::Manifold<3>> clone() const override { return std::make_unique<Bulge>(); }

  Point push_forward(const Point &plain) const override { return plain + shift(plain)[0] * diagonal; }

  Point pull_back(const Point &moved) const override {
    double amount = 0;
    for (double change = 1; std::abs(change) > 1e-14; amount += change) {
      const auto [value, slope] = shift(moved - amount * diagonal);
      change = (value - amount) / (1 + slope);
    }
    return moved - amount * diagonal;
  }

private:
  /// The shift, and its derivative along the diagonal.
  static std::array<double, 2> shift(const Point &plain) {
    const Point p = lifted(plain);
    double value = 8, slope = 0;
    for (unsigned int axis = 0; axis < 3; ++axis) {
      slope = slope * p[axis] * (1 - p[axis]) + value * (1 - 2 * p[axis]);
      value *= p[axis] * (1 - p[axis]);
    }
    return {value, slope};
  }

  dealii::Tensor<1, 3> diagonal = Point(1, 1, 1);
};

} // namespace

Cube make_cube(const jiban::Element element, const Geometry geometry, const unsigned int cells_per_edge,
               MPI_Comm communicator) {
  if (element == jiban::Element::tetrahedron) {
    const jiban::LayeredGrid grid({1, 1}, {{1, 1. / cells_per_edge}});
    return {jiban::make_mesh(grid, element, communicator), jiban::make_background_mesh(grid, communicator)};
  }

  // The coarsest mesh keeps a node inside.
  unsigned int roots = cells_per_edge, refinements = 0;
  for (; roots % 2 == 0 && roots > 2; roots /= 2)
    ++refinements;
  dealii::Triangulation<3> coarse;
  dealii::GridGenerator::subdivided_hyper_rectangle(coarse, {roots, roots, roots}, {0, 0, -1}, {1, 1, 0});
  for (const auto &face : coarse.active_face_iterators())
    if (const double z = face->center()[2]; face->at_boundary())
      face->set_boundary_id(z > -1e-9      ? jiban::boundary::surface
                            : z < 1e-9 - 1 ? jiban::boundary::base
                                           : jiban::boundary::side);
  if (geometry == Geometry::curved) {
    const Bulge bulge;
    const std::vector<dealii::Point<3>> plain = coarse.get_vertices();
    for (const auto &cell : coarse.active_cell_iterators())
      for (const unsigned int v : cell->vertex_indices())
        cell->vertex(v) = bulge.push_forward(plain[cell->vertex_index(v)]);
    coarse.set_all_manifold_ids(0);
    coarse.set_manifold(0, bulge);
  }
  auto mesh = std::make_unique<dealii::parallel::distributed::Triangulation<3>>(communicator);
  mesh->copy_triangulation(coarse);
  mesh->refine_global(refinements);
  return {std::move(mesh), nullptr};
}

} // namespace comparison
