#pragma once

#include "algorithms/inverse_block.h"
#include "device/elastic_operator.h"

namespace jiban::device::JIBAN_BACK_END {

/// The InverseBlock of each node, as kernels see them.
struct InverseBlocks {
  ShortNodes diagonal, below;

  JIBAN_DEVICE Vector3<float> times(const std::size_t node, const Vector3<float> &r) const {
    return InverseBlock<float>{diagonal.get(node), below.get(node)}.times(r);
  }
};

/// A level as the single-precision solvers see it: its matrix for one set of weights, and block Jacobi.
class FloatLevel {
public:
  FloatLevel(ElasticOperator &matrix, const Options &options)
      : matrix(matrix), options(options), diagonal(matrix.device, matrix.n_owned_nodes, options.fp21_vectors),
        below(matrix.device, matrix.n_owned_nodes, options.fp21_vectors) {}

  void set_weights(const Weights &new_weights) {
    weights = new_weights;
    const std::array<Field<float>, 3> columns = {matrix.diagonal_column(weights, tangents, 0),
                                                 matrix.diagonal_column(weights, tangents, 1),
                                                 matrix.diagonal_column(weights, tangents, 2)};
    const Nodes<float> x{columns[0].data()}, y{columns[1].data()}, z{columns[2].data()};
    const InverseBlocks blocks = jacobi();
    matrix.device.for_each(matrix.n_owned_nodes, [=] JIBAN_KERNEL(const std::size_t n) {
      const auto block = InverseBlock<float>::of(x.get(n), y.get(n), z.get(n));
      blocks.diagonal.set(n, block.diagonal);
      blocks.below.set(n, block.below);
    });
    matrix.device.finish();
  }

  InverseBlocks jacobi() const { return {diagonal.view(), below.view()}; }

  ShortVector make_short_vector() const { return {matrix.device, matrix.n_nodes, options.fp21_vectors}; }

  void add_product(float *dst, const ShortNodes &src) {
    matrix.add_product(weights, dst, src, options.fp16_arithmetic);
    for (ResidentTangent &tangent : tangents)
      tangent.add_product(dst, src);
  }

  /// Without the tangents, which only the fine level has.
  void subtract_product(float *dst, const ShortNodes &src) {
    matrix.add_product(-weights, dst, src, options.fp16_arithmetic);
  }

  ElasticOperator &matrix;
  std::vector<ResidentTangent> tangents;

private:
  Options options;
  Weights weights;
  ShortVector diagonal, below;
};

} // namespace jiban::device::JIBAN_BACK_END
