#include "mesh/box_forest.h"
#include "mesh/distribution.h"

#include <jiban/mesh/ground_mesh.h>

#include <algorithm>

namespace jiban {

namespace {

BoxCost cost_of_boxes(const LayeredGrid &grid, const Element element, const CellCost &cost) {
  return [&grid, element, cost](const Box &box) {
    const unsigned int r = grid.row_at(box.corner[2]);
    return (element == Element::tetrahedron ? grid.tetrahedra_per_box(r) : 1) *
           (cost ? cost(grid.rows()[r].layer, grid.least_extent(r)) : 1);
  };
}

std::unique_ptr<dealii::Triangulation<3>> make_tetrahedral_mesh(const LayeredGrid &grid, const CellCost &cost,
                                                                MPI_Comm communicator) {
  const unsigned int rank = dealii::Utilities::MPI::this_mpi_process(communicator);
  const std::vector<LocalBox> boxes =
      distribute_boxes(grid, cost_of_boxes(grid, Element::tetrahedron, cost), communicator);
  std::vector<std::tuple<bool, std::uint64_t, const LocalBox *>> order;
  order.reserve(boxes.size());
  for (const LocalBox &local : boxes)
    order.emplace_back(local.owner != rank, morton_key(local.box.corner), &local);
  std::sort(order.begin(), order.end());

  LocalTetrahedra cells(communicator);
  for (const auto &[is_ghost, key, local] : order) {
    unsigned int id = local->first_cell;
    for (const GridTetrahedron &corners : cut_into_tetrahedra(local->box)) {
      Tetrahedron cell{{}, {}, grid.rows()[grid.row_at(local->box.corner[2])].layer};
      for (unsigned int v = 0; v < 4; ++v) {
        const auto [i, j, k] = corners[v];
        cell.vertices[v] = std::uint64_t(i) | std::uint64_t(j) << 20 | std::uint64_t(k) << 40;
        cell.positions[v] = grid.position({1. * i, 1. * j, 1. * k});
      }
      if (!is_ghost || cells.touches(cell))
        cells.add(cell, id, local->owner);
      ++id;
    }
  }
  return cells.make_mesh([&](const auto &face, const auto &) { return boundary_of(face, grid); });
}

} // namespace

std::unique_ptr<dealii::Triangulation<3>> make_mesh(const LayeredGrid &grid, const Element element,
                                                    MPI_Comm communicator, const CellCost &cost) {
  return element == Element::tetrahedron
             ? make_tetrahedral_mesh(grid, cost, communicator)
             : make_forest(grid, cost_of_boxes(grid, element, cost), communicator);
}

std::unique_ptr<dealii::Triangulation<3>> make_background_mesh(const LayeredGrid &grid,
                                                               MPI_Comm communicator) {
  return make_forest(grid, cost_of_boxes(grid, Element::tetrahedron, {}), communicator);
}

} // namespace jiban
