#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <functional>

namespace jiban {

using Position = std::array<double, 3>;

struct Tetrahedron {
  std::array<std::uint64_t, 4> vertices; ///< Any numbers that tell vertices apart.
  std::array<Position, 4> positions;
  unsigned int layer;

  /// Negative if the vertices are in the wrong order.
  double volume() const {
    const auto edge = [&](const unsigned int k, const unsigned int i) {
      return positions[k][i % 3] - positions[0][i % 3];
    };
    double determinant = 0;
    for (unsigned int i = 0; i < 3; ++i)
      determinant += edge(1, i) * (edge(2, i + 1) * edge(3, i + 2) - edge(2, i + 2) * edge(3, i + 1));
    return determinant / 6;
  }

  /// The edge of the cube whose six tetrahedra have shape functions as steep as this one's.
  double thickness() const {
    double squares = 0;
    for (unsigned int v = 0; v < 4; ++v) {
      const auto edge = [&](const unsigned int k, const unsigned int i) {
        return positions[(v + k) % 4][i % 3] - positions[v][i % 3];
      };
      for (unsigned int i = 0; i < 3; ++i)
        squares += std::pow(edge(1, i) * edge(2, i + 1) - edge(1, i + 1) * edge(2, i), 2);
    }
    return 6 * std::abs(volume()) * std::sqrt(6 / squares);
  }
};

using CellVisitor = std::function<void(const Tetrahedron &)>;

/// Shows all cells of a mesh to a visitor, always in the same order.
using CellStream = std::function<void(const CellVisitor &)>;

} // namespace jiban
