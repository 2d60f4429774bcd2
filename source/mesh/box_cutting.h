#pragma once

#include <array>
#include <vector>

namespace jiban {

/// A point of the logical grid.
using GridPoint = std::array<int, 3>;
using GridTetrahedron = std::array<GridPoint, 4>;

/// A cell of a balanced octree.
struct Box {
  GridPoint corner;
  int size;
  unsigned int split_edges; ///< The sum of edge_bit() over the edges that a finer neighbour halves.

  /// They count lexicographically.
  Box child(const int k) const {
    const int half = size / 2;
    return {{corner[0] + k % 2 * half, corner[1] + k / 2 % 2 * half, corner[2] + k / 4 * half}, half, 0};
  }
};

/// The bit of the edge along `axis` that leaves the vertex with the given lexicographic number.
unsigned int edge_bit(unsigned int axis, unsigned int vertex);

/// Cuts a box into positively oriented tetrahedra: six, or one per boundary triangle if an edge is split.
///
/// How a face is cut depends on that face alone, so the cuts of neighbours conform without a word between
/// them. All tetrahedra are bisections of Kuhn's, and have one of three shapes however deep the octree is.
std::vector<GridTetrahedron> cut_into_tetrahedra(const Box &box);

} // namespace jiban
