#pragma once

#include "operators/face_pieces.h"
#include "operators/hexahedral/setup.h"

#include <algorithm>

namespace jiban::hexahedral {

using Nodes = std::vector<unsigned int>;

/// Finds the matrices of a batch of cells, or of faces, by applying its term to unit vectors.
template <typename Number, int n>
class BatchMatrices {
public:
  using Visitor = typename Operator<Number>::MatrixVisitor;

  /// The blocks on the diagonal, by node.
  using Diagonal = dealii::AlignedVector<std::array<Wide<Number>, n * n>>;

  explicit BatchMatrices(const Space &space) : space(space) {}

  /// Takes the DoF values of one or two cells, and the nodes of each lane.
  void select(const std::vector<Wide<Number> *> &values, std::vector<Nodes> nodes) {
    // Evaluators keep one component after the other.
    entries.clear();
    for (Wide<Number> *first : values)
      for (unsigned int k = 0; k < n * space.nodes_per_cell(); ++k)
        entries.push_back(first + k % n * space.nodes_per_cell() + k / n);
    lanes = std::move(nodes);
  }

  void visit_whole(const std::function<void()> &apply, const Visitor &visit) {
    const std::size_t size = entries.size();
    matrices.resize(std::max(matrices.size(), lanes.size()));
    for (unsigned int lane = 0; lane < lanes.size(); ++lane)
      matrices[lane].resize(size * size);
    for (std::size_t j = 0; j < size; ++j) {
      apply_to_unit(j, apply);
      for (unsigned int lane = 0; lane < lanes.size(); ++lane)
        for (std::size_t i = 0; i < size; ++i)
          matrices[lane][j * size + i] = (*entries[i])[lane];
    }
    for (unsigned int lane = 0; lane < lanes.size(); ++lane) {
      kernels::NodeShares shares;
      for (unsigned int i = 0; i < lanes[lane].size(); ++i)
        space.for_each_share(lanes[lane][i], [&](const unsigned int node, const double weight) {
          shares.push_back({i, node, weight});
        });
      visit_by_nodes(shares, lanes[lane].size(), n, matrices[lane], visit);
    }
  }

  /// Whether no node hangs or repeats, so that only the local matrices' own diagonals reach that of their
  /// sum.
  bool has_plain_nodes() const {
    return std::all_of(lanes.begin(), lanes.end(), [&](Nodes nodes) {
      nodes.erase(std::remove(nodes.begin(), nodes.end(), fixed_node), nodes.end());
      std::sort(nodes.begin(), nodes.end());
      return nodes.empty() || (!space.is_hanging(nodes.back()) &&
                               std::adjacent_find(nodes.begin(), nodes.end()) == nodes.end());
    });
  }

  Diagonal find_diagonal(const std::function<void()> &apply) {
    Diagonal blocks(entries.size() / n);
    for (std::size_t j = 0; j < entries.size(); ++j) {
      apply_to_unit(j, apply);
      for (unsigned int c = 0; c < n; ++c)
        blocks[j / n][j % n * n + c] = *entries[j / n * n + c];
    }
    return blocks;
  }

  void visit_diagonal(const Diagonal &blocks, const Visitor &visit) const {
    for (unsigned int lane = 0; lane < lanes.size(); ++lane)
      for (std::size_t i = 0; i < blocks.size(); ++i) {
        std::array<double, n * n> block;
        for (unsigned int k = 0; k < n * n; ++k)
          block[k] = blocks[i][k][lane];
        visit({&lanes[lane][i], 1}, block.data());
      }
  }

private:
  void apply_to_unit(const std::size_t j, const std::function<void()> &apply) {
    for (Wide<Number> *entry : entries)
      *entry = Number(0);
    *entries[j] = Number(1);
    apply();
  }

  const Space &space;
  std::vector<Wide<Number> *> entries;
  std::vector<Nodes> lanes;
  std::vector<std::vector<double>> matrices; ///< By lane; kept from batch to batch, as they are large.
};

} // namespace jiban::hexahedral
