#pragma once

#include "kernels/point_basis.h"

#include <jiban/operators/discretization.h>

#include <deal.II/base/point.h>

namespace jiban {

/// Quadrature points in a reference cell, or on a face of it.
struct PointRule {
  std::vector<dealii::Point<3>> points;
  std::vector<double> weights;
  std::array<std::vector<double>, 3> lines; ///< On hexahedra, the coordinates whose product the points are.
  dealii::Tensor<1, 3> normal;              ///< Outward, times the face's area over the sum of its weights.

  bool is_on_face() const { return normal.norm_square() > 0; }
};

/// Gauss' rule that is exact for the degree 2 n - 1. On tetrahedra n is 2 or 3.
PointRule cell_rule(Element element, unsigned int n);

/// The same on a face. The parts 1 to 4 are the quarters of a hexahedron's face, and 0 is all of it.
PointRule face_rule(Element element, unsigned int n, unsigned int face, unsigned int part = 0);

/// The axes along a hexahedron's face, in ascending order.
inline std::array<unsigned int, 2> axes_along(const unsigned int face) {
  return {face < 2 ? 1U : 0U, face < 4 ? 2U : 1U};
}

/// Points of the unit interval: Gauss' n, and the nodes of a hexahedron of a degree.
std::vector<double> gauss_points(unsigned int n);
std::vector<double> lobatto_nodes(unsigned int degree);

/// By point and node: the values or the derivatives of Lagrange's polynomials.
std::vector<double> lagrange_values(const std::vector<double> &nodes, const std::vector<double> &points,
                                    bool derives = false);

template <typename Number = double>
kernels::LineTable<Number> lagrange_table(const std::vector<double> &nodes, const std::vector<double> &points,
                                          const bool derives = false) {
  return {unsigned(points.size()), unsigned(nodes.size()), lagrange_values(nodes, points, derives)};
}

/// From the nodes of an element, in the order of Space::nodes().
template <typename Real>
kernels::PointBasis<Real> make_basis(const Discretization &discretization, const PointRule &rule);

/// A tensor product on any nodes.
template <typename Real>
kernels::PointBasis<Real> make_basis(const std::array<std::vector<double>, 3> &nodes,
                                     const std::array<std::vector<double>, 3> &points) {
  std::array<kernels::LineTable<double>, 3> values, derivatives;
  for (unsigned int axis = 0; axis < 3; ++axis) {
    values[axis] = lagrange_table(nodes[axis], points[axis]);
    derivatives[axis] = lagrange_table(nodes[axis], points[axis], true);
  }
  return {values, derivatives};
}

} // namespace jiban
