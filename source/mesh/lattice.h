#pragma once

#include "mesh/stratigraphy.h"

namespace jiban {

/// The finest squares of a mesh of uneven ground in plan, and the roots that they are halved from.
struct Lattice {
  /// Columns, sections and periodic ground are not graded, so their roots are the finest squares.
  explicit Lattice(const Stratigraphy &strata);

  double finest = 0; ///< The squares are at most this wide.
  std::array<double, 2> extent{};
  std::array<int, 2> counts{};
  int root = 1; ///< The side of a root, in squares.
};

} // namespace jiban
