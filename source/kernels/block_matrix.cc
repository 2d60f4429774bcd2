#include "kernels/block_matrix.h"

#include "base/portable.h"
#include "base/tasks.h"

namespace jiban::kernels {

namespace {

template <typename Block>
JIBAN_INLINE void add_row(const Block *block, const Block *const stop, const float factor, float *dst,
                          const float *src) {
  if constexpr (sizeof(block->values) == sizeof(float)) {
    float sum = 0;
    for (; block != stop; ++block)
      sum += block->values[0] * src[block->column];
    *dst += factor * sum;
  } else {
    constexpr std::size_t bytes_ahead = 2048;
    Slot<float> x{}, y{}, z{};
    for (; block != stop; ++block) {
      __builtin_prefetch(reinterpret_cast<const char *>(block) + bytes_ahead);
      const float *node = src + 3UL * block->column, *values = block->values.data();
      // The fourth lane means nothing. The last column is read from one place earlier, to stay in the block.
      x += node[0] * load_unaligned(values);
      y += node[1] * load_unaligned(values + 3);
      z += node[2] * load_unaligned(values + 5);
    }
    add_to_node(dst, factor * (x + y + __builtin_shufflevector(z, z, 1, 2, 3, 0)));
  }
}

} // namespace

template <unsigned int n>
BlockMatrix<n>::BlockMatrix(const std::vector<std::vector<Block>> &rows, const unsigned int n_owned_nodes) {
  std::vector<unsigned int> inner, outer;
  std::size_t n_blocks = 0;
  for (unsigned int node = 0; node < rows.size(); ++node) {
    const bool has_ghosts = node >= n_owned_nodes ||
                            std::any_of(rows[node].begin(), rows[node].end(),
                                        [&](const Block &block) { return block.column >= n_owned_nodes; });
    (has_ghosts ? outer : inner).push_back(node);
    n_blocks += rows[node].size();
  }
  const std::size_t early = outer.empty() ? inner.size() : inner.size() / 2;
  first_row = {0, early, early + outer.size(), rows.size()};
  inner.insert(inner.begin() + early, outer.begin(), outer.end());

  blocks.reserve(n_blocks);
  for (const unsigned int node : inner) {
    list.push_back({node, blocks.size()});
    blocks.insert(blocks.end(), rows[node].begin(), rows[node].end());
  }
  list.push_back({none, blocks.size()});
}

template <unsigned int n>
void BlockMatrix<n>::add_product(const Stage stage, const float factor, float *dst, const float *src) const {
  constexpr std::size_t rows_per_task = 512;
  const unsigned int index = static_cast<unsigned int>(stage);
  const Row *const rows = list.data() + first_row[index];
  const Block *const all = blocks.data();
  for_ranges(first_row[index + 1] - first_row[index], rows_per_task,
             [=](const std::size_t begin, const std::size_t end) {
               for (std::size_t r = begin; r < end; ++r)
                 add_row(all + rows[r].first_block, all + rows[r + 1].first_block, factor,
                         dst + std::size_t(n) * rows[r].node, src);
             });
}

template <unsigned int n>
std::size_t BlockMatrix<n>::memory_consumption() const {
  return list.capacity() * sizeof(Row) + blocks.capacity() * sizeof(Block);
}

template class BlockMatrix<1>;
template class BlockMatrix<3>;

} // namespace jiban::kernels
