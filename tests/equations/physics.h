#pragma once

#include <jiban/equations/problem.h>

#include <deal.II/grid/tria_accessor.h>
#include <deal.II/grid/tria_iterator.h>

namespace jiban {

using Point = dealii::Point<3>;

inline const auto all_elements =
    std::array{Element::tetrahedron, Element::hexahedron, Element::discontinuous_hexahedron};

/// Gives the faces of a box the ids 2 axis + end.
inline void label_faces(dealii::Triangulation<3> &mesh) {
  for (const auto &cell : mesh.cell_iterators())
    for (const auto &face : cell->face_iterators())
      for (unsigned int axis = 0; axis < 3 && face->at_boundary(); ++axis)
        if (const auto box = face->bounding_box(); box.side_length(axis) < 1e-9)
          face->set_boundary_id(2 * axis + (face->center()[axis] > cell->center()[axis] ? 1 : 0));
}

/// Nonlinear in all its terms.
struct Minimal {
  static constexpr unsigned int n_components = 1;

  template <typename Real>
  Values<Real, 1> mass(const At &, const Values<Real, 1> &u, const Gradients<Real, 1> &) const {
    return {u[0] + std::tanh(u[0])};
  }

  template <typename Real>
  Values<Real, 1> source(const At &at, const Values<Real, 1> &u, const Gradients<Real, 1> &g) const {
    return {reaction * (at.position[0] - std::exp(u[0]) + std::sin(g[0][1]))};
  }

  template <typename Real>
  Gradients<Real, 1> flux(const At &at, const Values<Real, 1> &, const Gradients<Real, 1> &g) const {
    const Real k =
        (1 + at.material) / std::sqrt(1 + g[0][0] * g[0][0] + g[0][1] * g[0][1] + g[0][2] * g[0][2]);
    return {{{k * g[0][0], k * g[0][1], k * g[0][2]}}};
  }

  double reaction = 1;
};

/// A wind, and a conductivity with a skew part.
struct Drift {
  static constexpr unsigned int n_components = 1;

  template <typename Real>
  Values<Real, 1> mass(const At &, const Values<Real, 1> &u, const Gradients<Real, 1> &) const {
    return u;
  }

  template <typename Real>
  Gradients<Real, 1> flux(const At &, const Values<Real, 1> &, const Gradients<Real, 1> &g) const {
    return {{{k * (g[0][0] + g[0][1]), k * (g[0][1] - g[0][0]), k * g[0][2]}}};
  }

  template <typename Real>
  Gradients<Real, 1> convection(const At &, const Values<Real, 1> &u) const {
    return {{{wind[0] * u[0], wind[1] * u[0], wind[2] * u[0]}}};
  }

  template <typename Real>
  Values<Real, 1> numerical_flux(const At &at, const Values<Real, 1> &inner,
                                 const Values<Real, 1> &outer) const {
    const double outward = wind * Point(at.normal[0], at.normal[1], at.normal[2]);
    return {outward * (outward > 0 ? inner[0] : outer[0])};
  }

  double k = 0.1;
  Point wind{1, 0.6, -0.3};
};

/// Biot's equations, with a permeability that may follow the volume.
struct Poroelastic {
  static constexpr unsigned int n_components = 4;

  template <typename Real>
  Values<Real, 4> mass(const At &, const Values<Real, 4> &, const Gradients<Real, 4> &g) const {
    return {0, 0, 0, g[0][0] + g[1][1] + g[2][2]};
  }

  template <typename Real>
  Gradients<Real, 4> flux(const At &, const Values<Real, 4> &u, const Gradients<Real, 4> &g) const {
    Gradients<Real, 4> result;
    const Real volume = g[0][0] + g[1][1] + g[2][2];
    for (unsigned int i = 0; i < 3; ++i) {
      for (unsigned int j = 0; j < 3; ++j)
        result[i][j] = mu * (g[i][j] + g[j][i]);
      result[i][i] += lambda * volume - u[3];
      result[3][i] = mobility * (1 + sensitivity * volume * volume) * g[3][i];
    }
    return result;
  }

  double lambda = 3, mu = 2, mobility = 0.5, sensitivity = 0;
};

} // namespace jiban
