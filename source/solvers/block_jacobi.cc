#include "solvers/block_jacobi.h"

namespace jiban {

template <typename Number>
void BlockJacobi<Number>::set_weights(const Weights &weights) {
  const auto columns = matrix.block_diagonal(weights);
  if (is_scalar) {
    inverse.clear();
    for (const double entry : columns[0])
      inverse.push_back(entry == 0 ? 0 : 1 / entry);
    return;
  }
  for (std::size_t i = 0; i < columns[0].locally_owned_size(); i += 3)
    set_block(i / 3, InverseBlock<Number>::of(columns[0].begin() + i, columns[1].begin() + i,
                                              columns[2].begin() + i));
}

template <typename Number>
void BlockJacobi<Number>::set_block(const std::size_t node, const InverseBlock<Number> &block) {
  if (inverse.empty())
    inverse.resize(6 * n_padded_nodes());
  for (unsigned int k = 0; k < 3; ++k) {
    inverse[place(node, k, 6)] = block.diagonal[k];
    inverse[place(node, 3 + k, 6)] = block.below[k];
  }
}

template <typename Number>
void BlockJacobi<Number>::leave_out(const std::vector<unsigned int> &nodes) {
  for (const unsigned int node : nodes)
    if (is_scalar)
      inverse[node] = 0;
    else
      set_block(node, {});
}

template <typename Number>
void BlockJacobi<Number>::apply(const std::size_t begin, const std::size_t end, const Number *in,
                                Number *out) const {
  if (is_scalar) {
    for_entries(0, end - begin, [=, d = &inverse[begin]](const std::size_t i) { out[i] = d[i] * in[i]; });
    return;
  }
  const std::size_t first = begin / 3, n_nodes = (end - begin) / 3;
  // Loops over other vectors come between two pieces, and the hardware loses track of this one.
  for (std::size_t k = 6 * (first + n_nodes); k < std::min(inverse.size(), 6 * (first + 2 * n_nodes));
       k += 64 / sizeof(Number))
    __builtin_prefetch(&inverse[k], 0, 2);
  multiply(n_nodes, in, out, [d = &inverse[6 * first]](const std::size_t n) {
    constexpr std::size_t m = nodes_per_piece;
    return InverseBlock<Number>{{d[n], d[m + n], d[2 * m + n]}, {d[3 * m + n], d[4 * m + n], d[5 * m + n]}};
  });
}

template <typename Number>
unsigned int BlockJacobi<Number>::solve(Vector<Number> &x, const Vector<Number> &b, double) {
  for_each_piece(x, [&](const std::size_t begin, const std::size_t end) {
    apply(begin, end, b.begin() + begin, x.begin() + begin);
  });
  return 1;
}

template class BlockJacobi<float>;
template class BlockJacobi<double>;

} // namespace jiban
