#pragma once

#include "kernels/local_bulk.h"
#include "kernels/tetrahedron.h"

#include <cmath>

/// What leads from a material to the forces of a tetrahedron, on processors and GPUs alike.
namespace jiban::kernels {

/// The factors that elastic_forces() takes.
template <typename Real>
struct CellFactors {
  Real mass, lambda, mean_lambda, mu;
};

/// Those of the mass and the stiffness matrix, and Rayleigh's coefficients.
template <typename Real>
struct CellModuli {
  Real mass, lambda, mean_lambda, mu, alpha, beta;

  /// For the weights of mass, damping and stiffness.
  template <typename Number>
  JIBAN_INLINE CellFactors<Real> weighted(const std::array<Number, 3> &weights) const {
    const Real stiffness = weights[2] + weights[1] * beta;
    return {mass * (weights[0] + weights[1] * alpha), stiffness * lambda, stiffness * mean_lambda,
            stiffness * mu};
  }
};

template <typename Number>
std::array<Number, 3> rounded_weights(const Weights &weights) {
  return {Number(weights.mass), Number(weights.damping), Number(weights.stiffness)};
}

template <typename Number>
CellModuli<Number> cell_moduli(const Material &solid, const bool quadratic, const double volume) {
  const double scale = volume / (quadratic ? stiffness_divisor<10> : stiffness_divisor<4>);
  const double averaged = quadratic ? (1 - local_bulk_share(solid)) * solid.bulk_modulus() : 0;
  return {Number(solid.density * volume / (quadratic ? mass_divisor<10> : mass_divisor<4>)),
          Number((solid.lambda - averaged) * scale),
          Number(averaged * scale),
          Number(solid.mu * scale),
          Number(solid.alpha),
          Number(solid.beta)};
}

/// How far the volumetric strain and the pressure at the Gauss points move towards their means. Each keeps
/// the root of the operator's local share.
inline double averaged_share(const Material &solid) {
  return 1 - std::sqrt(local_bulk_share(solid));
}

/// The strains at the four Gauss points. `averages` tells whether the share `averaged` is not zero.
template <unsigned int n_nodes, typename Real>
JIBAN_INLINE VertexTensors<Real> gauss_strains(const NodeValues<Real, n_nodes> &u, const Gradients<Real> &g,
                                               const bool averages, const Real averaged) {
  VertexTensors<Real> field = vertex_strains<n_nodes>(u, g);
  if (averages)
    average_traces(field, averaged);
  blend(field, gauss_own, gauss_all);
  return field;
}

/// The transpose of gauss_strains() times the points' weights: the nodal forces of stresses there.
template <unsigned int n_nodes, typename Real>
JIBAN_INLINE NodeValues<Real, n_nodes> gauss_forces(VertexTensors<Real> stresses, const Gradients<Real> &g,
                                                    const bool averages, const Real averaged,
                                                    const Real volume) {
  if (averages)
    average_traces(stresses, averaged);
  const Real weight = volume / 4;
  blend(stresses, weight * gauss_own, weight * gauss_all);
  NodeValues<Real, n_nodes> f{};
  add_stress_forces<n_nodes>(stresses, g, f);
  return f;
}

} // namespace jiban::kernels
