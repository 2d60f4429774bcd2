#include "dynamics/smoothed_gradients.h"

#include <deal.II/base/quadrature_lib.h>
#include <deal.II/fe/fe_values.h>
#include <deal.II/lac/full_matrix.h>
#include <deal.II/numerics/rtree.h>

namespace jiban {

namespace {

constexpr unsigned int n_monomials = 10;
using Monomials = std::array<double, n_monomials>;

Monomials monomials(const dealii::Tensor<1, 3> &r) {
  return {1, r[0], r[1], r[2], r[0] * r[0], r[1] * r[1], r[2] * r[2], r[0] * r[1], r[1] * r[2], r[2] * r[0]};
}

/// The quadrature points in the ball around each point.
class Balls {
public:
  Balls(const Space &space, const std::vector<dealii::Point<3>> &points, const Probes &probes)
      : values(space.mapping(), space.scalar_element(),
               space.discretization().element == Element::tetrahedron
                   ? dealii::Quadrature<3>(dealii::QGaussSimplex<3>(3))
                   : dealii::Quadrature<3>(dealii::QGauss<3>(space.discretization().degree + 2)),
               dealii::update_quadrature_points | dealii::update_JxW_values | dealii::update_gradients),
        space(space), points(points), probes(probes), radii(points.size()) {
    std::vector<std::pair<dealii::BoundingBox<3>, unsigned int>> boxes;
    for (const auto &cell : space.cells())
      boxes.emplace_back(cell->bounding_box(), boxes.size());
    tree = dealii::pack_rtree(boxes);
    const unsigned int degree = space.discretization().degree;
    for (unsigned int p = 0; p < points.size(); ++p)
      for (const auto &[box, cell] : cells_near(p, 1e-6))
        for (unsigned int axis = 0; axis < 3; ++axis)
          radii[p] = std::max(radii[p], smoothing_reach(degree) * box.side_length(axis) / degree);
    MPI_Allreduce(MPI_IN_PLACE, radii.data(), radii.size(), MPI_DOUBLE, MPI_MAX, space.communicator());
  }

  /// Calls `visit(cell, q, weight, monomials)`, with `values` on that cell.
  template <typename Visit>
  void for_each(const unsigned int p, const Visit &visit) {
    for (const auto &[box, cell] : cells_near(p, radii[p])) {
      values.reinit(dealii::Triangulation<3>::cell_iterator(space.cells()[cell]));
      for (const unsigned int q : values.quadrature_point_indices())
        if (const dealii::Tensor<1, 3> r = (values.quadrature_point(q) - points[p]) / radii[p]; r * r < 1)
          visit(cell, q, values.JxW(q) * (1 - r * r) * (1 - r * r), monomials(r));
    }
  }

  dealii::FEValues<3> values;

private:
  using Entry = std::pair<dealii::BoundingBox<3>, unsigned int>;

  std::vector<Entry> cells_near(const unsigned int p, const double distance) const {
    dealii::BoundingBox<3> around(std::pair(points[p], points[p]));
    around.extend(distance);
    std::vector<Entry> found;
    for (auto hit = tree.qbegin(boost::geometry::index::intersects(around)); hit != tree.qend(); ++hit)
      if (space.cells()[hit->second]->material_id() == probes.material(p))
        found.push_back(*hit);
    return found;
  }

  const Space &space;
  const std::vector<dealii::Point<3>> &points;
  const Probes &probes;
  std::vector<double> radii;
  dealii::RTree<Entry> tree;
};

} // namespace

std::vector<NodeGradients> smooth_gradients(const Space &space, const std::vector<dealii::Point<3>> &points,
                                            const Probes &probes) {
  constexpr unsigned int n = n_monomials;
  Balls balls(space, points, probes);
  std::vector<double> products(points.size() * n * n);
  for (unsigned int p = 0; p < points.size(); ++p)
    balls.for_each(p, [&](unsigned int, unsigned int, const double weight, const Monomials &m) {
      for (unsigned int k = 0; k < n * n; ++k)
        products[p * n * n + k] += weight * m[k / n] * m[k % n];
    });
  MPI_Allreduce(MPI_IN_PLACE, products.data(), products.size(), MPI_DOUBLE, MPI_SUM, space.communicator());

  std::vector<NodeGradients> result(points.size());
  for (unsigned int p = 0; p < points.size(); ++p) {
    // A very thin layer cannot tell all polynomials apart.
    dealii::FullMatrix<double> inverse(n, n, &products[p * n * n]);
    for (unsigned int k = 1; k < n; ++k)
      inverse(k, k) += 1e-9 * inverse(0, 0);
    inverse.gauss_jordan();
    balls.for_each(
        p, [&](const unsigned int cell, const unsigned int q, const double weight, const Monomials &m) {
          const double share = weight * std::inner_product(m.begin(), m.end(), &inverse(0, 0), 0.);
          for (unsigned int i = 0; i < space.nodes_per_cell(); ++i)
            space.for_each_share(space.nodes(cell)[i], [&](const unsigned int node, const double of_node) {
              result[p][node] += share * of_node * balls.values.shape_grad(i, q);
            });
        });
  }
  return result;
}

} // namespace jiban
