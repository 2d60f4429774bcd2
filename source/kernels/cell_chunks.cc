#include "kernels/cell_chunks.h"

#include "base/tasks.h"

#include <algorithm>
#include <cassert>

namespace jiban::kernels {

namespace {

/// The nodes of some cells that are not fixed, each once and in ascending order. It sets their `marks`, which
/// must be zero.
std::vector<unsigned int> free_nodes(const CellList &cells, const unsigned int *members,
                                     const unsigned int size, std::vector<unsigned int> &marks) {
  std::vector<unsigned int> nodes;
  for (unsigned int i = 0; i < size; ++i)
    for (unsigned int n = 0; n < cells.nodes_per_cell; ++n)
      if (const unsigned int node = cells.nodes[std::size_t(members[i]) * cells.nodes_per_cell + n];
          node != none) {
        marks.resize(std::max<std::size_t>(marks.size(), node + 1));
        if (std::exchange(marks[node], 1) == 0)
          nodes.push_back(node);
      }
  std::sort(nodes.begin(), nodes.end());
  return nodes;
}

/// Appends ascending nodes to `entries` as a NodeList, and returns the number of its fours.
unsigned int list_nodes(const std::vector<unsigned int> &nodes, std::vector<unsigned int> &entries) {
  std::vector<unsigned int> singles;
  for (std::size_t i = 0; i < nodes.size();) {
    const bool in_a_row = i + 3 < nodes.size() && nodes[i + 3] == nodes[i] + 3;
    (in_a_row ? entries : singles).push_back(nodes[i]);
    i += in_a_row ? 4 : 1;
  }
  entries.insert(entries.end(), singles.begin(), singles.end());
  return (nodes.size() - singles.size()) / 4;
}

} // namespace

CellChunks::CellChunks(const CellList &cells, const std::vector<std::vector<unsigned int>> &groups,
                       const unsigned int n_lanes, std::vector<unsigned int> &cell_in_lane) {
  assert(cells.nodes.size() % cells.nodes_per_cell == 0);
  const unsigned int most_cells = cells_per_chunk(cells.nodes_per_cell);
  auto &early = stages[0].chunks, &with_ghosts = stages[1].chunks, &late = stages[2].chunks;
  cell_in_lane.clear();
  std::vector<unsigned int> slots; // By node, in the present chunk.
  for (std::vector<unsigned int> group : groups) {
    group.erase(std::remove_if(group.begin(), group.end(), std::not_fn(cells.takes_part)), group.end());
    for (std::size_t first = 0; first < group.size(); first += most_cells) {
      const unsigned int size = std::min<std::size_t>(most_cells, group.size() - first);
      const unsigned int n_batches = (size + n_lanes - 1) / n_lanes;
      const unsigned int first_batch = cell_in_lane.size() / n_lanes;
      const std::vector<unsigned int> nodes = free_nodes(cells, &group[first], size, slots);

      Chunk chunk{first_batch, first_batch + n_batches, entries.size(), 0, 0};
      chunk.n_fours = list_nodes(nodes, entries);
      chunk.n_singles = nodes.size() - 4 * chunk.n_fours;
      (!nodes.empty() && nodes.back() >= cells.n_owned_nodes ? with_ghosts : early).push_back(chunk);
      for (unsigned int slot = 0; slot < nodes.size(); ++slot)
        slots[nodes_of(chunk)[slot]] = slot + 1;

      for (unsigned int batch = 0; batch < n_batches; ++batch) {
        // The lanes of a batch lie far apart: sums into the same node would wait for each other.
        for (unsigned int lane = 0; lane < n_lanes; ++lane) {
          const unsigned int i = lane * n_batches + batch;
          cell_in_lane.push_back(i < size ? group[first + i] : none);
        }
        for (unsigned int n = 0; n < cells.nodes_per_cell; ++n)
          for (auto cell = cell_in_lane.end() - n_lanes; cell != cell_in_lane.end(); ++cell) {
            const unsigned int node =
                *cell == none ? none : cells.nodes[std::size_t(*cell) * cells.nodes_per_cell + n];
            offsets.push_back(node == none ? 0 : 4 * slots[node]);
          }
      }
      for (const unsigned int node : nodes)
        slots[node] = 0;
    }
  }

  if (!with_ghosts.empty()) {
    late.assign(early.begin() + early.size() / 2, early.end());
    early.resize(early.size() / 2);
  }
  entries.shrink_to_fit();
  offsets.shrink_to_fit();
}

void CellChunks::for_each_chunk(const Stage stage, const Visitor &visit) const {
  const StageChunks &own = stages[static_cast<unsigned int>(stage)];
  if (own.n_threads != thread_count()) {
    std::vector<Piece> pieces;
    for (const Chunk &chunk : own.chunks) {
      Piece &piece = pieces.emplace_back(Piece{chunk.end_batch - chunk.first_batch, {}});
      for (unsigned int slot = 0; slot < nodes_of(chunk).size(); ++slot)
        piece.nodes.push_back(nodes_of(chunk)[slot]);
    }
    own.sets = make_thread_sets(pieces, own.n_threads = thread_count());
  }
  for (const ThreadSet &set : own.sets) {
    const auto task = [&](const unsigned int thread) {
      const std::vector<unsigned int> &list = set[thread];
      for (std::size_t i = 0; i < list.size(); ++i)
        visit(own.chunks[list[i]], i + 1 < list.size() ? nodes_of(own.chunks[list[i + 1]]) : NodeList{});
    };
    run_tasks(set.size(), std::cref(task));
  }
}

std::size_t CellChunks::memory_consumption() const {
  std::size_t bytes = entries.capacity() * sizeof(entries[0]) + offsets.capacity() * sizeof(offsets[0]);
  for (const StageChunks &stage : stages)
    bytes += stage.chunks.capacity() * sizeof(Chunk);
  return bytes;
}

} // namespace jiban::kernels
