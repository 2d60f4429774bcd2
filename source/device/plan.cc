#include "device/plan.h"

#include "kernels/tetrahedron.h"

#include <jiban/base/error.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace jiban::device {

namespace {

void require(const bool holds, const std::string &rule) {
  if (!holds)
    throw InputError("The model for the device is inconsistent: " + rule + ".");
}

void check_level(const Level &level, const std::size_t n_cells) {
  require(level.nodes_per_cell == 4 || level.nodes_per_cell == 10, "cells must have 4 or 10 nodes");
  require(level.cell_nodes.size() == n_cells * level.nodes_per_cell, "each cell must list its nodes");
  require(level.n_owned_nodes <= level.n_nodes, "the nodes must include the owned ones");
  const auto all = [](const auto &list, const auto &test) {
    return std::all_of(list.begin(), list.end(), test);
  };
  require(all(level.cell_nodes, [&](const unsigned int n) { return n < level.n_nodes || n == fixed; }),
          "the nodes of cells must exist");
  require(all(level.shared_nodes, [&](const unsigned int n) { return n < level.n_owned_nodes; }) &&
              all(level.dashpots, [&](const NodeBlock &d) { return d.node < level.n_owned_nodes; }),
          "shared nodes and those with dashpots must be owned");
  const bool alone = level.n_nodes == level.n_owned_nodes && level.shared_nodes.empty();
  require(level.send_to_ghosts ? bool(level.send_to_owners) : alone, "ghosts need both exchanges");
}

void check_model(const Model &model) {
  check_level(model.fine, model.vertices.size());
  if (model.linear) {
    check_level(*model.linear, model.vertices.size());
    require(model.fine.nodes_per_cell == 10 && model.linear->nodes_per_cell == 4,
            "two levels must have 10 and 4 nodes in a cell");
  }
  require(model.material_ids.size() == model.vertices.size() &&
              std::all_of(model.material_ids.begin(), model.material_ids.end(),
                          [&](const unsigned int id) { return id < model.soils.size(); }),
          "each cell must have one of the soils");
  require(model.masses.size() == 3 * std::size_t(model.fine.n_owned_nodes),
          "each owned node must have three masses");
}

bool touches_ghosts(const Level &level, const std::size_t cell) {
  const unsigned int *nodes = &level.cell_nodes[cell * level.nodes_per_cell];
  return std::any_of(nodes, nodes + level.nodes_per_cell,
                     [&](const unsigned int n) { return n != fixed && n >= level.n_owned_nodes; });
}

/// Cuts a list of cells into chunks of one material each.
void append_chunks(const Model &model, std::vector<unsigned int> list, CellPlan &plan) {
  std::stable_sort(list.begin(), list.end(), [&](const unsigned int a, const unsigned int b) {
    return model.material_ids[a] < model.material_ids[b];
  });
  const Level &level = model.fine;
  std::vector<std::size_t> last_seen(level.n_nodes, 0);
  unsigned int n_nodes = nodes_per_chunk;
  for (const unsigned int cell : list) {
    if (n_nodes + level.nodes_per_cell > nodes_per_chunk || plan.chunks.back().n_cells == cells_per_chunk ||
        plan.chunks.back().material != model.material_ids[cell]) {
      plan.chunks.push_back({0, model.material_ids[cell]});
      plan.cells.resize(plan.chunks.size() * cells_per_chunk);
      n_nodes = 0;
    }
    plan.cells[plan.cells.size() - cells_per_chunk + plan.chunks.back().n_cells++] = cell;
    for (unsigned int n = 0; n < level.nodes_per_cell; ++n)
      if (const unsigned int node = level.cell_nodes[std::size_t(cell) * level.nodes_per_cell + n];
          node != fixed && last_seen[node] != plan.chunks.size()) {
        last_seen[node] = plan.chunks.size();
        ++n_nodes;
      }
  }
}

} // namespace

CellPlan::CellPlan(const Model &model) {
  static_assert(4 * cells_per_chunk <= nodes_per_chunk, "Any chunk must fit on the linear level too.");
  check_model(model);
  std::vector<unsigned int> inner, outer;
  for (unsigned int cell = 0; cell < model.vertices.size(); ++cell)
    (touches_ghosts(model.fine, cell) || (model.linear && touches_ghosts(*model.linear, cell)) ? outer
                                                                                               : inner)
        .push_back(cell);

  const auto middle = model.fine.send_to_ghosts ? inner.begin() + inner.size() / 2 : inner.end();
  append_chunks(model, {inner.begin(), middle}, *this);
  with_ghosts[0] = chunks.size();
  append_chunks(model, std::move(outer), *this);
  with_ghosts[1] = chunks.size();
  append_chunks(model, {middle, inner.end()}, *this);
}

template <typename Number>
std::vector<Number> CellPlan::shapes(const Model &model) const {
  std::vector<Number> result(cells.size() * numbers_per_shape);
  for (std::size_t chunk = 0; chunk < chunks.size(); ++chunk)
    for (unsigned int c = 0; c < chunks[chunk].n_cells; ++c) {
      const kernels::CellShape shape(model.vertices[cells[chunk * cells_per_chunk + c]]);
      for (unsigned int k = 0; k < numbers_per_shape; ++k)
        result[(chunk * numbers_per_shape + k) * cells_per_chunk + c] =
            k < 9 ? shape.gradients[k / 3][k % 3] : shape.volume;
    }
  return result;
}

template std::vector<float> CellPlan::shapes(const Model &) const;
template std::vector<double> CellPlan::shapes(const Model &) const;

Model select_cells(const Model &model, const std::vector<unsigned int> &cells) {
  Model part;
  part.soils = model.soils;
  part.masses = model.masses;
  part.fine = model.fine;
  part.fine.dashpots.clear();
  part.fine.cell_nodes.clear();
  for (const std::size_t cell : cells) {
    require(cell < model.vertices.size(), "the cells of a class must exist");
    part.vertices.push_back(model.vertices[cell]);
    part.material_ids.push_back(model.material_ids[cell]);
    std::copy_n(&model.fine.cell_nodes[cell * model.fine.nodes_per_cell], model.fine.nodes_per_cell,
                std::back_inserter(part.fine.cell_nodes));
  }
  return part;
}

NodePlan::NodePlan(const CellPlan &plan, const Level &level)
    : first_node{0}, links(plan.cells.size() * level.nodes_per_cell) {
  const unsigned int n_links = level.nodes_per_cell * cells_per_chunk;
  std::vector<unsigned int> count(level.n_nodes), place(level.n_nodes), used(n_links), distinct;
  for (std::size_t chunk = 0; chunk < plan.chunks.size(); ++chunk) {
    distinct.clear();
    for (unsigned int k = 0; k < n_links; ++k) {
      const std::size_t c = k % cells_per_chunk, cell = plan.cells[chunk * cells_per_chunk + c];
      used[k] = c < plan.chunks[chunk].n_cells
                    ? level.cell_nodes[cell * level.nodes_per_cell + k / cells_per_chunk]
                    : fixed;
      if (used[k] != fixed && count[used[k]]++ == 0)
        distinct.push_back(used[k]);
    }
    // Threads that run together should have about as many forces to add, and touch neighbouring memory.
    std::sort(distinct.begin(), distinct.end(), [&](const unsigned int a, const unsigned int b) {
      return std::pair(count[a] <= 8, a) < std::pair(count[b] <= 8, b);
    });

    std::uint16_t next = 0;
    for (const unsigned int node : distinct) {
      place[node] = nodes.size() - first_node.back();
      nodes.push_back({node, next, next});
      next += std::exchange(count[node], 0);
    }
    for (unsigned int k = 0; k < n_links; ++k)
      links[chunk * n_links + k] = used[k] == fixed ? Link{nodes_per_chunk, next++}
                                                    : Link{std::uint16_t(place[used[k]]),
                                                           nodes[first_node.back() + place[used[k]]].end++};
    first_node.push_back(nodes.size());
  }
}

TransferPlan::TransferPlan(const Level &fine, const Level &linear)
    : parents(fine.n_owned_nodes, {fixed, fixed}), first_child(linear.n_nodes + 1) {
  for (std::size_t cell = 0; cell < linear.cell_nodes.size() / 4; ++cell)
    for (unsigned int v = 0; v < 4; ++v)
      for (unsigned int w = v; w < 4; ++w)
        if (const unsigned int node = fine.cell_nodes[10 * cell + (v == w ? v : kernels::edge_node(v, w))];
            node < parents.size())
          parents[node] = {linear.cell_nodes[4 * cell + v], linear.cell_nodes[4 * cell + w]};

  const auto for_each_pair = [&](const auto &visit) {
    for (unsigned int node = 0; node < parents.size(); ++node)
      for (const unsigned int parent : {parents[node].first, parents[node].second})
        if (parent != fixed)
          visit(parent, node);
  };
  for_each_pair([&](const unsigned int parent, unsigned int) { ++first_child[parent + 1]; });
  std::partial_sum(first_child.begin(), first_child.end(), first_child.begin());
  children.resize(first_child.back());
  std::vector<unsigned int> next = first_child;
  for_each_pair([&](const unsigned int parent, const unsigned int node) { children[next[parent]++] = node; });
}

} // namespace jiban::device
