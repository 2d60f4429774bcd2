#include "operators/block_operator.h"

#include "kernels/block_matrix.h"
#include "operators/ghost_exchange.h"

#include <optional>

namespace jiban {

namespace {

template <unsigned int n>
class BlockOperator : public StagedOperator<float> {
public:
  explicit BlockOperator(std::unique_ptr<Operator<float>> source) : source(std::move(source)) {}

  unsigned int n_components() const override { return n; }
  Partitioner partitioner() const override { return source->partitioner(); }
  std::string description() const override {
    const std::string text = source->description();
    return text.substr(0, text.find(' ')) + " in sparse blocks";
  }

  void for_each_local_matrix(const Weights &weights, const MatrixVisitor &visit) const override {
    source->for_each_local_matrix(weights, visit);
  }

  std::size_t memory_consumption() const override {
    return source->memory_consumption() + matrix.memory_consumption();
  }

private:
  void add_stage(const kernels::Stage stage, const Weights &weights, const Vectors<float> &dst,
                 const ConstVectors<float> &src) const override {
    const float sign = weights.mass + weights.damping + weights.stiffness < 0 ? -1 : 1;
    if (const std::array positive = {sign * weights.mass, sign * weights.damping, sign * weights.stiffness};
        stored != positive) {
      store({positive[0], positive[1], positive[2]});
      stored = positive;
    }
    for (std::size_t k = 0; k < dst.size(); ++k)
      matrix.add_product(stage, sign, dst[k]->begin(), src[k]->begin());
  }

  void store(const Weights &weights) const {
    using Block = typename kernels::BlockMatrix<n>::Block;
    const unsigned int n_owned = partitioner()->locally_owned_size() / n;
    std::vector<std::vector<Block>> rows(n_owned + partitioner()->n_ghost_indices() / n);
    matrix = {};
    source->for_each_local_matrix(weights, [&](const auto nodes, const double *local) {
      for (std::size_t a = 0; a < nodes.size(); ++a)
        for (std::size_t b = 0; b < nodes.size(); ++b)
          if (nodes[a] != fixed_node && nodes[b] != fixed_node) {
            std::vector<Block> &row = rows[nodes[a]];
            const auto found = std::find_if(row.begin(), row.end(),
                                            [&](const Block &old) { return old.column == nodes[b]; });
            Block &block = found != row.end() ? *found : row.emplace_back(Block{nodes[b], {}});
            for (unsigned int k = 0; k < n * n; ++k)
              block.values[k] += local[(n * a + k % n) * n * nodes.size() + n * b + k / n];
          }
    });
    matrix = {rows, n_owned};
  }

  std::unique_ptr<Operator<float>> source;
  mutable std::optional<std::array<double, 3>> stored;
  mutable kernels::BlockMatrix<n> matrix;
};

} // namespace

std::unique_ptr<Operator<float>> with_stored_blocks(std::unique_ptr<Operator<float>> source) {
  if (source->n_components() == 1)
    return std::make_unique<BlockOperator<1>>(std::move(source));
  return std::make_unique<BlockOperator<3>>(std::move(source));
}

} // namespace jiban
