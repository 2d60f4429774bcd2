#pragma once

#include "kernels/cell_chunks.h"

namespace jiban::kernels {

/// A sparse matrix of n x n blocks among a rank's nodes, ghosts included. Four-node tetrahedra share each
/// node with two dozen others, so for them it is quicker than a loop over the cells.
template <unsigned int n>
class BlockMatrix {
public:
  struct Block {
    unsigned int column;
    std::array<float, n * n> values; ///< Column after column.
  };

  BlockMatrix() = default;
  BlockMatrix(const std::vector<std::vector<Block>> &rows, unsigned int n_owned_nodes);

  /// Adds `factor` times the product of the rows of one stage to dst.
  void add_product(Stage stage, float factor, float *dst, const float *src) const;

  std::size_t memory_consumption() const;

private:
  struct Row {
    unsigned int node;
    std::size_t first_block;
  };

  std::array<std::size_t, 4> first_row{}; ///< By stage.
  std::vector<Row> list;                  ///< With one more at the end.
  std::vector<Block> blocks;
};

} // namespace jiban::kernels
