#pragma once

#include "kernels/node_copies.h"
#include "kernels/tetrahedron.h"
#include "kernels/thread_sets.h"

#include <functional>
#include <limits>
#include <vector>

namespace jiban::kernels {

/// Stands for a node that is held at zero, or for the cell of an unused lane.
constexpr unsigned int none = std::numeric_limits<unsigned int>::max();

/// The cells of one rank. In a vector, the components of a node follow each other.
struct CellList {
  unsigned int nodes_per_cell;
  unsigned int n_owned_nodes;             ///< Nodes from this number on are ghosts.
  const std::vector<unsigned int> &nodes; ///< Cell after cell.
  std::function<CellShape(unsigned int cell)> shape;
  std::function<bool(unsigned int cell)> takes_part = [](unsigned int) { return true; };

  unsigned int size() const { return nodes.size() / nodes_per_cell; }
};

/// A cell loop has three stages, so that ghost values can arrive during the first and ghost sums can
/// leave during the last.
enum class Stage { before_ghosts, with_ghosts, after_ghosts };

/// Vectors that are multiplied together.
constexpr unsigned int vectors_at_once = 4;
template <typename Number>
using Several = std::array<Number *, vectors_at_once>;

/// Cells in batches of one per lane, and batches in chunks of a few hundred neighbours.
///
/// A chunk copies its nodes into a padded buffer that fits the first-level cache. There a node is one
/// aligned load, its index has 16 bits, and a fixed node is just a slot that stays zero. Threads share
/// the chunks, so `work` is called from several at once.
class CellChunks {
public:
  /// No chunk mixes `groups`. Cells that follow each other in a group should be close in space.
  /// `cell_in_lane` receives the cell of each lane of each batch, or `none`.
  CellChunks(const CellList &cells, const std::vector<std::vector<unsigned int>> &groups,
             unsigned int n_lanes, std::vector<unsigned int> &cell_in_lane);

  /// Calls `work(batch, u)` for the batches of a stage, with u gathered from `src`, and adds the nodal
  /// values that it returns to `dst`. A scalar field uses the first of the three components.
  template <unsigned int n_nodes, unsigned int n_components, typename Number, typename Work>
  void apply(Stage stage, Number *dst, const Number *src, const Work &work) const;

  /// The same for several vectors, whose nodes lie side by side in the buffer and so move in whole registers.
  /// In `work(batch, first_lane, u)`, each group of four lanes holds the same four cells for another vector.
  template <unsigned int n_nodes, typename Number, typename Work>
  void apply(Stage stage, const Several<Number> &dst, const Several<const Number> &src,
             const Work &work) const;

  /// Calls `work(batch, u)` for the batches of a stage.
  template <unsigned int n_nodes, typename Number, typename Work>
  void read(Stage stage, const Number *src, const Work &work) const;

  std::size_t memory_consumption() const;

private:
  /// Whole batches, with about as many nodes as the first-level cache holds.
  static constexpr unsigned int cells_per_chunk(const unsigned int nodes_per_cell) {
    return std::clamp(3840 / nodes_per_cell / 16 * 16, 16U, 384U);
  }

  struct Chunk {
    unsigned int first_batch, end_batch;
    std::size_t first_entry;
    unsigned int n_fours, n_singles;
  };

  struct StageChunks {
    std::vector<Chunk> chunks;
    mutable unsigned int n_threads = 0; ///< For which the sets were made.
    mutable std::vector<ThreadSet> sets = {};
  };

  template <unsigned int n_nodes, typename Number, unsigned int n_vectors = 1>
  using Buffer = std::array<Slot<Number>, (cells_per_chunk(n_nodes) * n_nodes + 1) * n_vectors>;

  NodeList nodes_of(const Chunk &chunk) const {
    return {entries.data() + chunk.first_entry, chunk.n_fours, chunk.n_singles};
  }

  /// Receives a chunk, and the nodes of the one that its thread takes next.
  using Visitor = std::function<void(const Chunk &, NodeList next)>;

  /// Chunks that share a node are never visited at once.
  void for_each_chunk(Stage stage, const Visitor &visit) const;

  template <unsigned int n_nodes, typename Number>
  NodeValues<Pack<Number>, n_nodes> gather_batch(std::size_t batch, const Slot<Number> *buffer) const;

  std::array<StageChunks, 3> stages;
  std::vector<unsigned int> entries;  ///< For slots 1, 2, ... of each chunk, as a NodeList.
  std::vector<std::uint16_t> offsets; ///< Into the buffer, by batch, node of the cell, and lane.
};

template <unsigned int n_nodes, typename Number>
JIBAN_INLINE NodeValues<Pack<Number>, n_nodes> CellChunks::gather_batch(const std::size_t batch,
                                                                        const Slot<Number> *buffer) const {
  NodeValues<Pack<Number>, n_nodes> u;
  JIBAN_UNROLL
  for (unsigned int n = 0; n < n_nodes; ++n)
    u[n] = gather(reinterpret_cast<const Number *>(buffer), &offsets[(batch * n_nodes + n) * lanes<Number>]);
  return u;
}

template <unsigned int n_nodes, unsigned int n_components, typename Number, typename Work>
void CellChunks::apply(const Stage stage, Number *dst, const Number *src, const Work &work) const {
  const auto visit = [&](const Chunk &chunk, const NodeList next) __attribute__((flatten)) {
    alignas(64) Buffer<n_nodes, Number> in, out;
    const NodeList nodes = nodes_of(chunk);
    in[0] = Slot<Number>{};
    copy_to_slots<n_components>(nodes, std::array{src}, &in[1]);
    std::memset(out.data(), 0, (nodes.size() + 1) * sizeof(out[0]));

    for (std::size_t batch = chunk.first_batch; batch < chunk.end_batch; ++batch) {
      prefetch_nodes<n_components>(nodes, batch - chunk.first_batch, dst);
      prefetch_nodes<n_components>(next, batch - chunk.first_batch, src);
      const auto f = work(batch, gather_batch<n_nodes, Number>(batch, in.data()));
      const std::uint16_t *offset = &offsets[batch * n_nodes * lanes<Number>];
      // Hides that gather_batch() read the same offsets: keeping them all would spill them to the stack.
      asm volatile("" : "+r"(offset));
      JIBAN_UNROLL
      for (unsigned int n = 0; n < n_nodes; ++n)
        scatter_add(f[n], reinterpret_cast<Number *>(out.data()), offset + n * lanes<Number>);
    }
    add_from_slots<n_components>(nodes, &out[1], std::array{dst});
  };
  for_each_chunk(stage, std::cref(visit));
}

template <unsigned int n_nodes, typename Number, typename Work>
void CellChunks::apply(const Stage stage, const Several<Number> &dst, const Several<const Number> &src,
                       const Work &work) const {
  constexpr unsigned int width = lanes<Number>;
  const auto visit = [&](const Chunk &chunk, const NodeList next) __attribute__((flatten)) {
    alignas(64) Buffer<n_nodes, Number, vectors_at_once> in, out;
    const NodeList nodes = nodes_of(chunk);
    std::fill_n(in.begin(), vectors_at_once, Slot<Number>{});
    copy_to_slots<3>(nodes, src, &in[vectors_at_once]);
    std::memset(out.data(), 0, (nodes.size() + 1) * vectors_at_once * sizeof(out[0]));

    for (unsigned int lane = 0; lane < width; lane += 4)
      for (std::size_t batch = chunk.first_batch; batch < chunk.end_batch; ++batch)
        for (unsigned int v = 0; v < vectors_at_once; v += width / 4) {
          prefetch_nodes<3>(nodes, batch - chunk.first_batch, dst[v + lane / 4]);
          prefetch_nodes<3>(next, batch - chunk.first_batch, src[v + lane / 4]);
          const std::uint16_t *offset = &offsets[batch * n_nodes * width + lane];
          NodeValues<Pack<Number>, n_nodes> u;
          JIBAN_UNROLL
          for (unsigned int n = 0; n < n_nodes; ++n)
            u[n] = gather_side_by_side<vectors_at_once>(reinterpret_cast<const Number *>(&in[v]),
                                                        offset + n * width);
          const auto f = work(batch, lane, u);
          asm volatile("" : "+r"(offset));
          JIBAN_UNROLL
          for (unsigned int n = 0; n < n_nodes; ++n)
            scatter_side_by_side<vectors_at_once>(f[n], reinterpret_cast<Number *>(&out[v]),
                                                  offset + n * width);
        }
    add_from_slots<3>(nodes, &out[vectors_at_once], dst);
  };
  for_each_chunk(stage, std::cref(visit));
}

template <unsigned int n_nodes, typename Number, typename Work>
void CellChunks::read(const Stage stage, const Number *src, const Work &work) const {
  const auto visit = [&](const Chunk &chunk, NodeList) {
    alignas(64) Buffer<n_nodes, Number> in;
    in[0] = Slot<Number>{};
    copy_to_slots<3>(nodes_of(chunk), std::array{src}, &in[1]);
    for (std::size_t batch = chunk.first_batch; batch < chunk.end_batch; ++batch)
      work(batch, gather_batch<n_nodes, Number>(batch, in.data()));
  };
  for_each_chunk(stage, std::cref(visit));
}

/// Receives a cell and its symmetric matrix, in which the components of a node follow each other.
using MatrixVisitor = std::function<void(unsigned int cell, const double *matrix)>;

/// Finds the cells' matrices by applying `work(batch, u)` to unit vectors.
template <unsigned int n_nodes, unsigned int n_components, typename Number, typename Work>
void visit_cell_matrices(const std::vector<unsigned int> &cell_in_lane, const MatrixVisitor &visit,
                         const Work &work) {
  constexpr unsigned int size = n_components * n_nodes;
  std::vector<NodeValues<Pack<Number>, n_nodes>> columns(size);
  std::array<double, size * size> matrix;
  for (std::size_t batch = 0; batch < cell_in_lane.size() / lanes<Number>; ++batch) {
    for (unsigned int j = 0; j < size; ++j) {
      NodeValues<Pack<Number>, n_nodes> unit{};
      unit[j / n_components][j % n_components] += 1;
      columns[j] = work(batch, unit);
    }
    for (unsigned int lane = 0; lane < lanes<Number>; ++lane)
      if (const unsigned int cell = cell_in_lane[batch * lanes<Number> + lane]; cell != none) {
        double *entry = matrix.data();
        for (const auto &column : columns)
          for (const auto &node : column)
            for (unsigned int c = 0; c < n_components; ++c)
              *entry++ = node[c][lane];
        visit(cell, matrix.data());
      }
  }
}

} // namespace jiban::kernels
