#pragma once

namespace jiban {

/// An isotropic elastic solid with Rayleigh damping C = alpha M + beta K.
struct Material {
  double density = 0;
  double lambda = 0;
  double mu = 0;
  double alpha = 0;
  double beta = 0;

  /// Against locking, the pressure follows a smoothed volumetric strain: the mean over a tetrahedron, or
  /// the part of one degree less in a hexahedron.
  bool averaged_volume = false;

  double bulk_modulus() const { return lambda + 2 * mu / 3; }
};

/// The factors in A = mass M + damping C + stiffness K.
struct Weights {
  double mass = 0;
  double damping = 0;
  double stiffness = 0;
};

constexpr Weights operator-(const Weights &weights) {
  return {-weights.mass, -weights.damping, -weights.stiffness};
}

} // namespace jiban
