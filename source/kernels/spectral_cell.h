#pragma once

#include "kernels/stretch.h"

#include <vector>

/// The arithmetic of spectral hexahedra (Komatitsch and Vilotte 1998), one in each lane. The nodes are
/// Gauss-Lobatto's points in lexicographic order, and serve as quadrature points too.
namespace jiban::kernels {

/// Along one axis of the unit cube.
template <typename Number>
struct LobattoRule {
  LobattoRule(const std::vector<double> &points, const std::vector<double> &line_weights);

  std::vector<Number> slopes;  ///< By point and shape function.
  std::vector<Number> weights; ///< Of all points of the cube.

  /// Legendre's polynomial of the highest degree, and what finds its share in a function.
  std::vector<Number> mode, share;
};

/// At one point.
template <typename Real>
struct PointShape {
  std::array<Vector3<Real>, 3> gradients; ///< Of the three unit coordinates.
  Real volume;                            ///< The determinant of the Jacobian.
  Real presence;                          ///< 1 if the point has the material of its batch, and else 0.
};

/// A batch of cells with n nodes along each axis. It turns a displacement into strains, and stresses into
/// forces.
template <unsigned int n, typename Number>
class SpectralCell {
public:
  static constexpr unsigned int n_points = n * n * n;
  using Real = Pack<Number>;
  using Field = NodeValues<Real, n_points>;
  using Scalars = std::array<Real, n_points>;

  /// Boxes along the axes have one shape, and other cells one for each point.
  JIBAN_INLINE SpectralCell(const LobattoRule<Number> &rule, const PointShape<Real> *shapes,
                            const bool is_box, const Field &u)
      : rule(rule), shapes(shapes), is_box(is_box) {
    differentiate<1, false, false>(u, slopes[0]);
    differentiate<n, false, false>(u, slopes[1]);
    differentiate<n * n, false, false>(u, slopes[2]);
  }

  JIBAN_INLINE Real weight(const unsigned int q) const {
    return rule.weights[q] * shapes[is_box ? 0 : q].volume;
  }

  JIBAN_INLINE Real presence(const unsigned int q) const { return shapes[is_box ? 0 : q].presence; }

  /// It holds until set_stress() for that point.
  JIBAN_INLINE Symmetric<Real> strain(const unsigned int q) const {
    const Vector3<Real> &x = slopes[0][q], &y = slopes[1][q], &z = slopes[2][q];
    const auto &g = shapes[is_box ? 0 : q].gradients;
    if (!is_box)
      return strain_from_edges<Real>({x, y, z}, {{{}, g[0], g[1], g[2]}}, 0);
    const Real a = g[0][0], b = g[1][1], c = g[2][2];
    return {a * x[0], b * y[1], c * z[2], b * y[0] + a * x[1], c * z[1] + b * y[2], a * x[2] + c * z[0]};
  }

  JIBAN_INLINE void set_stress(const unsigned int q, const Symmetric<Real> &s) {
    const auto &g = shapes[is_box ? 0 : q].gradients;
    const Real w = weight(q);
    JIBAN_UNROLL
    for (unsigned int axis = 0; axis < 3; ++axis) {
      if (is_box) {
        const Real factor = w * g[axis][axis];
        slopes[axis][q][axis] = factor * s[axis];
        slopes[axis][q][(axis + 1) % 3] = factor * s[3 + axis];
        slopes[axis][q][(axis + 2) % 3] = factor * s[3 + (axis + 2) % 3];
      } else {
        slopes[axis][q] = contract<Real>(s, {w * g[axis][0], w * g[axis][1], w * g[axis][2]});
      }
    }
  }

  /// Once all stresses are set.
  JIBAN_INLINE Field forces() const {
    Field f;
    differentiate<1, true, false>(slopes[0], f);
    differentiate<n, true, true>(slopes[1], f);
    differentiate<n * n, true, true>(slopes[2], f);
    return f;
  }

  /// In an absorbing layer, this comes before strain().
  void stretch_slopes(const Stretch &stretch, const std::size_t block) {
    for (unsigned int q = 0; q < n_points; ++q)
      transform<true>(shapes[is_box ? 0 : q].gradients, q);
    stretch(block, false, slopes[0].data());
    const Matrix of_box = edges(0);
    for (unsigned int q = 0; q < n_points; ++q)
      transform<false>(is_box ? of_box : edges(q), q);
  }

  /// In an absorbing layer, this takes the place of forces().
  Field stretched_forces(const Stretch &stretch, const std::size_t block) {
    std::array<Field, 3> f;
    if (is_box) {
      differentiate<1, true, false>(slopes[0], f[0]);
      differentiate<n, true, false>(slopes[1], f[1]);
      differentiate<n * n, true, false>(slopes[2], f[2]);
    } else {
      for (unsigned int q = 0; q < n_points; ++q)
        transform<true>(edges(q), q);
      const std::array<Field, 3> tractions = slopes;
      for (unsigned int axis = 0; axis < 3; ++axis) {
        for (unsigned int q = 0; q < n_points; ++q)
          for (unsigned int k = 0; k < 9; ++k)
            slopes[k / 3][q][k % 3] = shapes[q].gradients[k / 3][axis] * tractions[axis][q][k % 3];
        f[axis] = forces();
      }
    }
    stretch(block, true, f[0].data());
    return sum_of_axes<n_points>(f);
  }

  /// Against locking: with the Jacobian J and the projection P of lower_degree(), this is P(J div u) / P(J).
  void smooth_volume_strain(Scalars &result) const {
    Scalars volumes;
    for (unsigned int q = 0; q < n_points; ++q) {
      result[q] = trace(strain(q));
      if (!is_box)
        result[q] *= volumes[q] = shapes[q].volume;
    }
    lower_degree(result);
    if (is_box)
      return;
    lower_degree(volumes);
    for (unsigned int q = 0; q < n_points; ++q)
      result[q] /= volumes[q];
  }

  /// Removes the highest degree along each axis.
  void lower_degree(Scalars &field) const {
    for (unsigned int stride = 1; stride < n_points; stride *= n)
      for (unsigned int plane = 0; plane < n_points; plane += n * stride)
        for (unsigned int start = plane; start < plane + stride; ++start) {
          Real amount{};
          for (unsigned int k = 0; k < n; ++k)
            amount += rule.share[k] * field[start + k * stride];
          for (unsigned int k = 0; k < n; ++k)
            field[start + k * stride] -= rule.mode[k] * amount;
        }
  }

private:
  using Matrix = std::array<Vector3<Real>, 3>;

  /// The derivatives of the position along the three unit coordinates.
  JIBAN_INLINE Matrix edges(const unsigned int q) const {
    const auto &[g, volume, presence] = shapes[q];
    Matrix result;
    JIBAN_UNROLL
    for (unsigned int k = 0; k < 9; ++k) {
      const Vector3<Real> &a = g[(k / 3 + 1) % 3], &b = g[(k / 3 + 2) % 3];
      result[k / 3][k % 3] = volume * (a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3]);
    }
    return result;
  }

  /// Multiplies the three slopes of each component at a point by a matrix, which is diagonal in a box.
  template <bool transposed>
  JIBAN_INLINE void transform(const Matrix &m, const unsigned int q) {
    const Matrix old = {slopes[0][q], slopes[1][q], slopes[2][q]};
    JIBAN_UNROLL
    for (unsigned int k = 0; k < 9; ++k) {
      const unsigned int i = k / 3, c = k % 3;
      const auto term = [&](const unsigned int j) { return (transposed ? m[j][i] : m[i][j]) * old[j][c]; };
      slopes[i][q][c] = is_box ? term(i) : term(0) + term(1) + term(2);
    }
  }

  /// The matrix of slopes turns even functions into odd ones and back, which halves the work.
  template <unsigned int stride, bool transposed, bool adds>
  JIBAN_INLINE void differentiate(const Field &from, Field &to) const {
    constexpr unsigned int half = n / 2, rows = (n + 1) / 2;
    std::array<std::array<Number, rows>, rows> of_even, of_odd;
    for (unsigned int i = 0; i < rows; ++i)
      for (unsigned int j = 0; j < rows; ++j) {
        const auto entry = [&](const unsigned int k) {
          return rule.slopes[transposed ? k * n + i : i * n + k];
        };
        of_even[i][j] = (entry(j) + entry(n - 1 - j)) / 2;
        of_odd[i][j] = (entry(j) - entry(n - 1 - j)) / 2;
      }
    for (unsigned int line = 0; line < n * n; ++line)
      for (unsigned int c = 0, first = line % stride + line / stride * stride * n; c < 3; ++c) {
        const auto put = [&](const unsigned int i, const Real value) {
          Real &target = to[first + i * stride][c];
          target = adds ? target + value : value;
        };
        std::array<Real, rows> even, odd;
        JIBAN_UNROLL
        for (unsigned int j = 0; j < rows; ++j) {
          const Real low = from[first + j * stride][c], high = from[first + (n - 1 - j) * stride][c];
          even[j] = j < half ? low + high : low;
          odd[j] = low - high;
        }
        JIBAN_UNROLL
        for (unsigned int i = 0; i < rows; ++i) {
          Real shared = of_odd[i][0] * odd[0], mirrored = of_even[i][0] * even[0];
          JIBAN_UNROLL
          for (unsigned int j = 1; j < rows; ++j) {
            shared = j < half ? shared + of_odd[i][j] * odd[j] : shared;
            mirrored += of_even[i][j] * even[j];
          }
          put(i, i < half ? shared + mirrored : shared);
          if (i < half)
            put(n - 1 - i, shared - mirrored);
        }
      }
  }

  const LobattoRule<Number> &rule;
  const PointShape<Real> *shapes;
  bool is_box;
  std::array<Field, 3> slopes; ///< By axis of the unit cube; later the fluxes along it.
};

} // namespace jiban::kernels
