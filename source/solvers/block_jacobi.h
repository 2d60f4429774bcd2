#pragma once

#include "algorithms/inverse_block.h"
#include "parallel/vector_operations.h"

#include <jiban/solvers/solver.h>

namespace jiban {

/// Holds the pieces of a vector between two loops, in another format.
template <typename Number>
class PieceStore {
public:
  virtual ~PieceStore() = default;
  virtual void store(std::size_t begin, std::size_t end, const Number *piece) = 0;
  virtual void load(std::size_t begin, std::size_t end, Number *piece) const = 0;
};

/// The inverse of the nodes' blocks on the diagonal. It gives zero at constrained entries.
template <typename Number>
class BlockJacobi : public Solver<Number> {
public:
  explicit BlockJacobi(const Operator<Number> &matrix)
      : matrix(matrix), is_scalar(matrix.n_components() == 1) {}

  void set_weights(const Weights &weights) override;
  unsigned int solve(Vector<Number> &x, const Vector<Number> &b, double reduction) override;
  bool is_linear() const override { return true; }
  std::string description() const override { return "block Jacobi"; }

  /// Gives zero at these owned nodes too, until the weights change.
  void leave_out(const std::vector<unsigned int> &nodes);

  /// Works on one piece of a vector; see for_each_piece(). Both pointers are to its first entry.
  virtual void apply(std::size_t begin, std::size_t end, const Number *in, Number *out) const;

  /// Where CG should keep the results of apply(). Null for one of its own vectors.
  virtual std::unique_ptr<PieceStore<Number>> make_store() const { return nullptr; }

protected:
  static constexpr std::size_t nodes_per_piece = entries_per_piece / 3;

  /// Where number k of a node is, if each node has n.
  static std::size_t place(const std::size_t node, const unsigned int k, const unsigned int n) {
    return (node / nodes_per_piece * n + k) * nodes_per_piece + node % nodes_per_piece;
  }

  /// Multiplies the nodes of a piece by `block_of(node)`.
  template <typename Blocks>
  static void multiply(const std::size_t n_nodes, const Number *in, Number *out, const Blocks block_of) {
    for_entries(0, n_nodes, [=](const std::size_t n) {
      const auto [x, y, z] = block_of(n).times({in[3 * n], in[3 * n + 1], in[3 * n + 2]});
      out[3 * n] = x;
      out[3 * n + 1] = y;
      out[3 * n + 2] = z;
    });
  }

  std::size_t n_padded_nodes() const {
    return matrix.partitioner()->locally_owned_size() / 3 + nodes_per_piece;
  }

private:
  virtual void set_block(std::size_t node, const InverseBlock<Number> &block);

  const Operator<Number> &matrix;
  bool is_scalar;
  std::vector<Number> inverse; ///< By piece, number of the block, and node.
};

} // namespace jiban
