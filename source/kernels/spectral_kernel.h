#pragma once

#include "kernels/cell_chunks.h"
#include "kernels/spectral_cell.h"

#include <jiban/base/material.h>
#include <jiban/base/tensor_block.h>

namespace jiban::kernels {

/// Cells of one material that are all boxes along the axes, or all not.
struct SpectralGroup {
  Material solid;
  bool is_box;
  std::vector<unsigned int> cells;
};

/// The products of m M + c C + k K on spectral hexahedra, and the strains and stresses at their points.
template <typename Number>
class SpectralKernel {
public:
  using Law = std::function<void(std::size_t block, const TensorBlock &strain, TensorBlock &stress)>;

  /// `shapes(cell)` gives one for a box, and otherwise one for each point.
  SpectralKernel(const CellList &cells, const std::vector<SpectralGroup> &groups,
                 const LobattoRule<Number> &rule,
                 const std::function<std::vector<PointShape<double>>(unsigned int cell)> &shapes);

  void add_product(Stage stage, const Weights &weights, Number *dst, const Number *src) const;

  /// These four are as those of StressKernel, and for double precision. Without `force`, the law only reads.
  std::size_t n_blocks() const { return batches.size() * blocks_per_batch; }
  unsigned int first_cell(const std::size_t block) const {
    return cell_in_lane[block / blocks_per_batch * lanes<Number>];
  }
  std::array<unsigned int, 2> place(std::size_t block, unsigned int point) const;
  void integrate(Stage stage, double *force, const double *displacement, const Law &law,
                 const Stretch &stretch) const;

  std::size_t memory_consumption() const;

private:
  using Real = Pack<Number>;

  struct Batch {
    Material solid;
    bool is_box;
    std::size_t first_shape;
  };

  LobattoRule<Number> rule;
  unsigned int n_points, blocks_per_batch;
  std::vector<unsigned int> cell_in_lane;
  CellChunks chunks;
  std::vector<Batch> batches;
  std::vector<PointShape<Real>> shapes;
};

template <>
void SpectralKernel<double>::integrate(Stage stage, double *force, const double *displacement, const Law &law,
                                       const Stretch &stretch) const;

} // namespace jiban::kernels
