#pragma once

#include "kernels/local_bulk.h"

#include <jiban/operators/space.h>

#include <deal.II/base/polynomial.h>
#include <deal.II/base/quadrature_lib.h>
#include <deal.II/dofs/dof_accessor.h>
#include <deal.II/fe/fe.h>

/// The strain at single points of a cell, which FEValues would take far longer to set up for.
namespace jiban {

using ShapeGradients = std::vector<dealii::Tensor<1, 3>>;

inline ShapeGradients shape_gradients(const Space &space, const Space::Cell &cell,
                                      const dealii::Point<3> &unit) {
  // Central differences are exact on straight-sided cells.
  constexpr double step = 1e-3;
  dealii::Tensor<2, 3> slopes;
  for (unsigned int axis = 0; axis < 3; ++axis) {
    const dealii::Point<3> offset = step * dealii::Point<3>::unit_vector(axis);
    slopes[axis] = (space.mapping().transform_unit_to_real_cell(cell, unit + offset) -
                    space.mapping().transform_unit_to_real_cell(cell, dealii::Point<3>(unit - offset))) /
                   (2 * step);
  }
  const dealii::Tensor<2, 3> inverse = dealii::invert(slopes);
  ShapeGradients result(space.nodes_per_cell());
  for (unsigned int i = 0; i < result.size(); ++i)
    result[i] = inverse * space.scalar_element().shape_grad(i, unit);
  return result;
}

/// Those that give the volumetric strain from which a solid's pressure follows, given the plain ones.
inline ShapeGradients smoothed_shape_gradients(const Space &space, const Space::Cell &cell,
                                               const dealii::Point<3> &unit, const Material &solid,
                                               const ShapeGradients &plain) {
  if (!solid.averaged_volume)
    return plain;
  const auto [element, p] = space.discretization();
  if (element == Element::tetrahedron) {
    ShapeGradients result = shape_gradients(space, cell, {0.25, 0.25, 0.25});
    for (unsigned int i = 0; i < result.size(); ++i)
      result[i] += kernels::local_bulk_share(solid) * (plain[i] - result[i]);
    return result;
  }
  const dealii::QGauss<1> rule(p);
  const auto basis = dealii::Polynomials::generate_complete_Lagrange_basis(rule.get_points());
  ShapeGradients result(space.nodes_per_cell());
  for (unsigned int k = 0; k < p * p * p; ++k) {
    const std::array<unsigned int, 3> q = {k % p, k / p % p, k / p / p};
    const double weight =
        basis[q[0]].value(unit[0]) * basis[q[1]].value(unit[1]) * basis[q[2]].value(unit[2]);
    const auto there =
        shape_gradients(space, cell, {rule.point(q[0])[0], rule.point(q[1])[0], rule.point(q[2])[0]});
    for (unsigned int i = 0; i < result.size(); ++i)
      result[i] += weight * there[i];
  }
  return result;
}

/// Adds the strain, in the order of a TensorBlock, that the displacement u of one node causes.
inline void add_node_strain(const dealii::Tensor<1, 3> &gradient, const dealii::Tensor<1, 3> &divergence,
                            const double *u, double *strain) {
  const dealii::Tensor<1, 3> change = (divergence - gradient) / 3;
  for (unsigned int i = 0; i < 3; ++i) {
    const unsigned int j = (i + 1) % 3;
    strain[i] += gradient[i] * u[i] + change[0] * u[0] + change[1] * u[1] + change[2] * u[2];
    strain[3 + i] += gradient[i] * u[j] + gradient[j] * u[i];
  }
}

/// At a point of the reference cell. `within` may be empty.
inline unsigned int material_at(const Space::Cell &cell, const dealii::Point<3> &unit,
                                const MaterialsWithin &within) {
  const std::vector<unsigned int> found = within ? within(cell, {unit}) : std::vector<unsigned int>();
  return found.empty() ? cell->material_id() : found[0];
}

} // namespace jiban
