#pragma once

#include "device/stepper.h"

namespace jiban::gpu {

using Point = std::array<double, 3>;
using Tensor = std::array<double, 9>; ///< Row after row.

/// The vertices between which each node lies.
constexpr unsigned int node_ends[10][2] = {{0, 0}, {1, 1}, {2, 2}, {3, 3}, {0, 1},
                                           {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}};

inline Point minus(const Point &a, const Point &b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

inline Point cross(const Point &a, const Point &b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline double dot(const Point &a, const Point &b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// A cell of the fine level by shape functions and quadrature. It shares no arithmetic with the kernels.
class PlainCell {
public:
  PlainCell(const device::Model &model, std::size_t cell);

  double mass(unsigned int a, unsigned int b) const;

  /// The forces on node a when node b moves.
  Tensor stiffness(unsigned int a, unsigned int b) const;

  /// At Gauss point q, if entry i of node a moves by one.
  Tensor strain(unsigned int q, unsigned int a, unsigned int i) const;

  const unsigned int n_nodes;
  const unsigned int *const nodes;
  const device::Soil &soil;
  double volume;

private:
  using AtPoints = std::array<std::array<Point, 10>, 4>;

  AtPoints gradients;
  AtPoints divergences; ///< The same, but moved towards their mean where the soil averages its volume.
};

} // namespace jiban::gpu
