#pragma once

#include "base/portable.h"

#include <array>
#include <cmath>

namespace jiban {

/// Block Jacobi at one node: the inverse of a symmetric positive 3 x 3 block as W^T W, with W lower
/// triangular. In that form no rounding can make it indefinite.
template <typename Number>
struct InverseBlock {
  using Triple = std::array<Number, 3>;

  /// By Cholesky's method, from the block's columns. The zero row of a constrained entry stays zero.
  template <typename Column>
  JIBAN_INLINE static InverseBlock of(const Column &x, const Column &y, const Column &z) {
    const double w00 = inverse_root(x[0]), l10 = x[1] * w00, l20 = x[2] * w00;
    const double w11 = inverse_root(y[1] - l10 * l10), l21 = (y[2] - l20 * l10) * w11;
    const double w22 = inverse_root(z[2] - l20 * l20 - l21 * l21), w10 = -l10 * w00 * w11;
    return {{Number(w00), Number(w11), Number(w22)},
            {Number(w10), Number(-(l20 * w00 + l21 * w10) * w22), Number(-l21 * w11 * w22)}};
  }

  JIBAN_INLINE static double inverse_root(const double pivot) { return pivot > 0 ? 1 / std::sqrt(pivot) : 0; }

  JIBAN_INLINE Triple times(const Triple &r) const {
    const Triple &d = diagonal, &b = below;
    const Number u = d[0] * r[0], v = b[0] * r[0] + d[1] * r[1], w = b[1] * r[0] + b[2] * r[1] + d[2] * r[2];
    // Without the zeros of W, GCC 12 stores the results of a loop over nodes one by one.
    return {d[0] * u + b[0] * v + b[1] * w, 0 * u + d[1] * v + b[2] * w, 0 * u + 0 * v + d[2] * w};
  }

  Triple diagonal, below; ///< The second holds the entries 10, 20 and 21 of W.
};

} // namespace jiban
