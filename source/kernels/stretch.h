#pragma once

#include "kernels/simd.h"
#include "kernels/tetrahedron.h"

#include <functional>

namespace jiban::kernels {

/// One field for each axis of space: the derivatives along it at the points of a batch of cells, or the
/// nodal forces of the stress across it.
template <unsigned int n_places>
using ByAxis = std::array<NodeValues<Pack<double>, n_places>, 3>;

/// How an absorbing layer changes a ByAxis in place. The batch is known by its first block of points.
using Stretch = std::function<void(std::size_t block, bool at_nodes, Vector3<Pack<double>> *fields)>;

template <unsigned int n_nodes>
JIBAN_INLINE NodeValues<Pack<double>, n_nodes> sum_of_axes(const ByAxis<n_nodes> &forces) {
  NodeValues<Pack<double>, n_nodes> sum;
  for (unsigned int n = 0; n < n_nodes; ++n)
    for (unsigned int c = 0; c < 3; ++c)
      sum[n][c] = forces[0][n][c] + forces[1][n][c] + forces[2][n][c];
  return sum;
}

/// Row `axis` of a symmetric tensor.
template <typename Real>
JIBAN_INLINE Vector3<Real> row_of(const Symmetric<Real> &s, const unsigned int axis) {
  return axis == 0   ? Vector3<Real>{s[0], s[3], s[5]}
         : axis == 1 ? Vector3<Real>{s[3], s[1], s[4]}
                     : Vector3<Real>{s[5], s[4], s[2]};
}

} // namespace jiban::kernels
