#pragma once

#include "device/stepper.h"

#include <cstdint>

/// The tables behind the loops over cells, which the host works out once.
///
/// A block of threads takes a chunk of cells. It copies the chunk's nodes into shared memory, and each cell
/// leaves its forces there in places of its own, sorted by node. Each node's sum then needs one atomic
/// addition to the vector, and none in shared memory.
namespace jiban::device {

/// In double precision these fill 42 of the 48 KiB of shared memory that any block may have.
constexpr unsigned int cells_per_chunk = 128, nodes_per_chunk = 512;

/// Nine components of gradients, and the volume.
constexpr unsigned int numbers_per_shape = 10;

struct alignas(8) Chunk {
  unsigned int n_cells, material;
};

/// The order of the cells, which both levels share. Each chunk has room for `cells_per_chunk` of them.
struct CellPlan {
  /// Throws InputError if the model's lists do not fit each other.
  explicit CellPlan(const Model &model);

  /// By chunk, number and cell, and zero where there is no cell.
  template <typename Number>
  std::vector<Number> shapes(const Model &model) const;

  std::vector<Chunk> chunks;
  std::vector<unsigned int> cells; ///< By chunk and place in it.

  /// Only the chunks from the first of these to the second touch ghosts. The others hide the two exchanges.
  std::array<unsigned int, 2> with_ghosts{};
};

/// Some cells of the fine level with all its nodes, and without the dashpots.
Model select_cells(const Model &model, const std::vector<unsigned int> &cells);

/// A node of a chunk, and the range of the forces on it.
struct alignas(8) ChunkNode {
  unsigned int node;
  std::uint16_t begin, end;
};

/// Where in shared memory a cell finds the value of a node, and where it leaves the force. Fixed nodes and
/// missing cells read the zero at `nodes_per_chunk`, and their forces lie beyond all ranges.
struct alignas(4) Link {
  std::uint16_t value, force;
};

struct NodePlan {
  NodePlan(const CellPlan &plan, const Level &level);

  std::vector<std::size_t> first_node; ///< By chunk, and the end.
  std::vector<ChunkNode> nodes;
  std::vector<Link> links; ///< By chunk, node of the cell, and cell.
};

/// The linear nodes whose mean is a quadratic one. They are the same for a vertex, and may be `fixed`.
struct alignas(8) Parents {
  unsigned int first, second;
};

/// The interpolation between the levels, and its transpose as lists, which need no atomic additions.
struct TransferPlan {
  TransferPlan(const Level &fine, const Level &linear);

  std::vector<Parents> parents;          ///< By owned quadratic node.
  std::vector<unsigned int> first_child; ///< By linear node, and the end.
  std::vector<unsigned int> children;    ///< Each counts half, so a vertex is there twice.
};

} // namespace jiban::device
