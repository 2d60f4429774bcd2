#include "solvers/fp21_jacobi.h"

#include "kernels/short_formats.h"

namespace jiban {

namespace {

class Fp21Store : public PieceStore<float> {
public:
  explicit Fp21Store(const std::size_t n_nodes) : nodes(n_nodes) {}

  void store(const std::size_t begin, const std::size_t end, const float *piece) override {
    for_entries(0, (end - begin) / 3, [piece, packed = &nodes[begin / 3]](const std::size_t n) {
      packed[n] = kernels::pack_node(piece[3 * n], piece[3 * n + 1], piece[3 * n + 2]);
    });
  }

  void load(const std::size_t begin, const std::size_t end, float *piece) const override {
    for_entries(0, (end - begin) / 3, [piece, packed = &nodes[begin / 3]](const std::size_t n) {
      const auto [x, y, z] = kernels::unpack_node(packed[n]);
      piece[3 * n] = x;
      piece[3 * n + 1] = y;
      piece[3 * n + 2] = z;
    });
  }

private:
  std::vector<std::uint64_t> nodes;
};

class Fp21Jacobi : public BlockJacobi<float> {
public:
  explicit Fp21Jacobi(const Operator<float> &matrix) : BlockJacobi(matrix), packed(2 * n_padded_nodes()) {}

  std::string description() const override { return "block Jacobi in FP21"; }

  void apply(const std::size_t begin, const std::size_t end, const float *in, float *out) const override {
    multiply((end - begin) / 3, in, out, [own = &packed[2 * (begin / 3)]](const std::size_t n) {
      return InverseBlock<float>{kernels::unpack_node(own[n]),
                                 kernels::unpack_node(own[nodes_per_piece + n])};
    });
  }

  std::unique_ptr<PieceStore<float>> make_store() const override {
    return std::make_unique<Fp21Store>(n_padded_nodes());
  }

private:
  void set_block(const std::size_t node, const InverseBlock<float> &block) override {
    packed[place(node, 0, 2)] = kernels::pack_node(block.diagonal[0], block.diagonal[1], block.diagonal[2]);
    packed[place(node, 1, 2)] = kernels::pack_node(block.below[0], block.below[1], block.below[2]);
  }

  std::vector<std::uint64_t> packed;
};

} // namespace

std::shared_ptr<BlockJacobi<float>> make_fp21_jacobi(const Operator<float> &matrix) {
  return std::make_shared<Fp21Jacobi>(matrix);
}

} // namespace jiban
