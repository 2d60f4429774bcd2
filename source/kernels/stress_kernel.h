#pragma once

#include "kernels/cell_chunks.h"
#include "kernels/stretch.h"

#include <jiban/base/tensor_block.h>

namespace jiban::kernels {

/// Strains at the four Gauss points of four-node or ten-node tetrahedra, and the nodal forces of stresses
/// there.
class StressKernel {
public:
  using Law = std::function<void(std::size_t block, const TensorBlock &strain, TensorBlock &stress)>;
  using Reader = std::function<void(std::size_t block, const TensorBlock &strain)>;

  /// Works on the cells in `groups`. All points of a block belong to one group. The volumetric strain and the
  /// pressure move towards their means over the cell by the share `averaged`, which is the same within a
  /// group.
  StressKernel(const CellList &cells, const std::vector<std::vector<unsigned int>> &groups,
               const std::function<double(unsigned int cell)> &averaged);

  std::size_t n_blocks() const { return batches.size() * blocks_per_batch; }

  /// One of the cells in whose batch a block lies.
  unsigned int cell_of(const std::size_t block) const {
    return cell_in_lane[block / blocks_per_batch * lanes<double>];
  }

  /// The cell of one of a block's points, which may be `none`, and the Gauss point in it.
  std::array<unsigned int, 2> place(const std::size_t block, const unsigned int point) const {
    const std::size_t k = block % blocks_per_batch * points_per_block + point;
    return {cell_in_lane[block / blocks_per_batch * lanes<double> + k % lanes<double>],
            static_cast<unsigned int>(k / lanes<double>)};
  }

  /// Adds the integral of the law's stress against the test functions' strain to `force`. The stretch may be
  /// empty.
  void integrate(Stage stage, double *force, const double *displacement, const Law &law,
                 const Stretch &stretch) const;

  void read(Stage stage, const double *displacement, const Reader &reader) const;

private:
  using Real = Pack<double>;
  static constexpr unsigned int blocks_per_batch = 4 * lanes<double> / points_per_block;

  struct Batch {
    std::array<Vector3<Real>, 3> gradients;
    Real volume, averaged;
  };

  bool quadratic;
  std::vector<unsigned int> cell_in_lane;
  CellChunks chunks;
  std::vector<Batch> batches;
};

} // namespace jiban::kernels
