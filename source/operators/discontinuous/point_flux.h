#pragma once

#include "operators/point_geometry.h"

#include <jiban/base/law.h>

/// The forms of a linear flux on a batch of cells. Each hands `put(q, flux)` the flux of the gradient
/// `get(q)`, for the points of a geometry.
namespace jiban::discontinuous {

template <typename Number, unsigned int n>
using Gradient = Gradients<kernels::Pack<Number>, n>;

template <typename Number>
struct ElasticFlux {
  kernels::Pack<Number> lambda, mu;

  template <typename Get, typename Put>
  JIBAN_INLINE void operator()(const PointGeometry<Number> &, const unsigned int size, const Get &get,
                               const Put &put) const {
    for (unsigned int q = 0; q < size; ++q) {
      Gradient<Number, 3> g = get(q);
      const kernels::Pack<Number> pressure = lambda * (g[0][0] + g[1][1] + g[2][2]);
      JIBAN_UNROLL
      for (unsigned int i = 0; i < 3; ++i) {
        const unsigned int j = (i + 1) % 3;
        g[i][j] = g[j][i] = mu * (g[i][j] + g[j][i]);
        g[i][i] = pressure + (mu + mu) * g[i][i];
      }
      put(q, g);
    }
  }
};

template <typename Number>
struct ScalarFlux {
  Gradient<Number, 3> conductivity;

  template <typename Get, typename Put>
  JIBAN_INLINE void operator()(const PointGeometry<Number> &, const unsigned int size, const Get &get,
                               const Put &put) const {
    for (unsigned int q = 0; q < size; ++q)
      put(q, Gradient<Number, 1>{to_space(conductivity, get(q)[0])});
  }
};

/// Carries the points through a Law, a block at a time.
template <typename Number, unsigned int n>
struct LawFlux {
  using Real = kernels::Pack<Number>;

  const Law &law;
  unsigned int material;
  Number factor;

  template <typename Get, typename Put>
  JIBAN_INLINE void operator()(const PointGeometry<Number> &geometry, const unsigned int size, const Get &get,
                               const Put &put) const {
    for_each_block(geometry, size,
                   [&](LawBlock<Number> &block, const unsigned int first, const unsigned int end) {
                     for (unsigned int q = first; q < end; ++q) {
                       const Gradient<Number, n> g = get(q);
                       for (unsigned int k = 0; k < 3 * n; ++k)
                         at(block.gradients[k], q - first) = g[k / 3][k % 3];
                     }
                     law.flux(block, factor);
                     for (unsigned int q = first; q < end; ++q) {
                       Gradient<Number, n> flux;
                       for (unsigned int k = 0; k < 3 * n; ++k)
                         flux[k / 3][k % 3] = at(block.gradients[k], q - first);
                       put(q, flux);
                     }
                   });
  }

  /// Replaces an array [component][point] by `mass_factor` times its mass term.
  void apply_mass(const PointGeometry<Number> &geometry, const unsigned int size, const Number mass_factor,
                  Real *values) const {
    for_each_block(geometry, size,
                   [&](LawBlock<Number> &block, const unsigned int first, const unsigned int end) {
                     for (unsigned int c = 0; c < n; ++c)
                       std::copy(values + c * size + first, values + c * size + end, &at(block.values[c], 0));
                     law.mass(block, mass_factor);
                     for (unsigned int c = 0; c < n; ++c)
                       std::copy_n(&at(block.values[c], 0), end - first, values + c * size + first);
                   });
  }

private:
  static Real &at(std::array<Number, LawBlock<Number>::capacity> &row, const unsigned int q) {
    return reinterpret_cast<Real *>(row.data())[q];
  }

  template <typename Work>
  JIBAN_INLINE void for_each_block(const PointGeometry<Number> &geometry, const unsigned int size,
                                   const Work &work) const {
    constexpr unsigned int per_block = LawBlock<Number>::capacity / kernels::lanes<Number>;
    LawBlock<Number> block;
    block.material = material;
    for (unsigned int first = 0; first < size; first += per_block) {
      const unsigned int end = std::min(first + per_block, size);
      block.size = (end - first) * kernels::lanes<Number>;
      for (unsigned int q = first; q < end && !geometry.positions.empty(); ++q)
        for (unsigned int x = 0; x < 3; ++x)
          at(block.positions[x], q - first) = geometry.positions[q][x];
      work(block, first, end);
    }
  }
};

} // namespace jiban::discontinuous
