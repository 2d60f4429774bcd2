#pragma once

#include <array>
#include <vector>

namespace jiban {

struct Triplet {
  unsigned int row, column;
  double value;
};

/// A sparse matrix. Entries in the same place add up.
using Triplets = std::vector<Triplet>;

/// A symmetric 3 x 3 block on the diagonal of a matrix.
struct NodeBlock {
  unsigned int node;
  std::array<double, 9> matrix;
};

} // namespace jiban
