#pragma once

#include <jiban/base/law.h>

namespace jiban {

/// Conduction that varies in space, is anisotropic, and is a thousand times better in material 1.
struct Conduction {
  static constexpr unsigned int n_components = 1;
  static constexpr bool uses_position = true;

  template <typename Real>
  Values<Real, 1> mass(const Place<Real> &at, const Values<Real, 1> &u) const {
    return {(2 + at.material + at.position[1] * at.position[1]) * u[0]};
  }

  template <typename Real>
  Gradients<Real, 1> flux(const Place<Real> &at, const Gradients<Real, 1> &g) const {
    const Real k = (at.material == 1 ? 1000 : 1) * (1 + at.position[0] * at.position[0]);
    return {{{k * (2 * g[0][0] + g[0][1]), k * (g[0][0] + 2 * g[0][1]), k * g[0][2]}}};
  }
};

/// The same without the variation in space, which hexahedra have a faster path for.
struct EvenConduction {
  static constexpr unsigned int n_components = 1;
  static constexpr bool uses_position = false;

  template <typename Real>
  Values<Real, 1> mass(const Place<Real> &at, const Values<Real, 1> &u) const {
    return Conduction().mass(Place<Real>{at.material, {}}, u);
  }

  template <typename Real>
  Gradients<Real, 1> flux(const Place<Real> &at, const Gradients<Real, 1> &g) const {
    return Conduction().flux(Place<Real>{at.material, {}}, g);
  }
};

/// A solid that is stiffer along z, and so takes no fast path.
struct Fibres {
  static constexpr unsigned int n_components = 3;
  static constexpr bool uses_position = false;

  template <typename Real>
  Values<Real, 3> mass(const Place<Real> &, const Values<Real, 3> &u) const {
    return {u[0], u[1], 2 * u[2]};
  }

  template <typename Real>
  Gradients<Real, 3> flux(const Place<Real> &at, const Gradients<Real, 3> &g) const {
    Gradients<Real, 3> stress;
    for (unsigned int k = 0; k < 9; ++k)
      stress[k / 3][k % 3] = (1 + at.material) * (g[k / 3][k % 3] + g[k % 3][k / 3]);
    stress[2][2] += 5 * g[2][2];
    return stress;
  }
};

struct Poisson {
  static constexpr unsigned int n_components = 1;
  static constexpr bool uses_position = false;

  template <typename Real>
  Values<Real, 1> mass(const Place<Real> &, const Values<Real, 1> &u) const {
    return u;
  }

  template <typename Real>
  Gradients<Real, 1> flux(const Place<Real> &, const Gradients<Real, 1> &g) const {
    return g;
  }
};

inline const std::vector<Material> two_solids = {{1.7, 9, 2, 0.3, 0.02}, {2.1, 14, 11, 0.1, 0.05}};

} // namespace jiban
