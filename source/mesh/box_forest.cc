#include "mesh/box_forest.h"

#include <jiban/mesh/ground_mesh.h>

#include <deal.II/grid/grid_generator.h>
#include <deal.II/grid/grid_tools.h>

namespace jiban {

namespace {

GridPoint grid_point(const LayeredGrid &grid, const dealii::Point<3> &p) {
  const auto [x, y, z] = grid.logical({p[0], p[1], p[2]});
  return {int(std::lround(x)), int(std::lround(y)), int(std::lround(z))};
}

dealii::Point<3> position(const LayeredGrid &grid, const dealii::Point<3> &logical) {
  const auto [x, y, z] = grid.position({logical[0], logical[1], logical[2]});
  return {x, y, z};
}

/// Puts new vertices at the middles in logical coordinates, so that refinement finds the layers' borders.
/// The cells stay straight.
class GridManifold : public dealii::FlatManifold<3> {
public:
  explicit GridManifold(LayeredGrid grid) : grid(std::move(grid)) {}

  std::unique_ptr<dealii::Manifold<3>> clone() const override { return std::make_unique<GridManifold>(grid); }

  dealii::Point<3> get_new_point(const dealii::ArrayView<const dealii::Point<3>> &points,
                                 const dealii::ArrayView<const double> &weights) const override {
    dealii::Point<3> middle;
    for (unsigned int k = 0; k < points.size(); ++k)
      for (unsigned int axis = 0; axis < 3; ++axis)
        middle[axis] += weights[k] * grid_point(grid, points[k])[axis];
    return position(grid, {std::round(middle[0]), std::round(middle[1]), std::round(middle[2])});
  }

private:
  LayeredGrid grid;
};

/// Only the owner of a cell sees all the neighbours that may split its edges.
unsigned int split_edges(const Forest::cell_iterator &cell) {
  using Cube = dealii::GeometryInfo<3>;
  unsigned int bits = 0;
  for (const unsigned int line : cell->line_indices())
    if (cell->line(line)->has_children()) {
      const unsigned int from = Cube::line_to_cell_vertices(line, 0),
                         to = Cube::line_to_cell_vertices(line, 1);
      bits |= edge_bit((from ^ to) / 2, from);
    }
  return bits;
}

void append_owned_leaves(const Forest::cell_iterator &cell, std::vector<Forest::cell_iterator> &leaves) {
  if (cell->has_children())
    for (const auto &child : cell->child_iterators())
      append_owned_leaves(child, leaves);
  else if (cell->is_locally_owned())
    leaves.push_back(cell);
}

} // namespace

dealii::types::boundary_id boundary_of(const dealii::Triangulation<3>::face_iterator &face,
                                       const std::array<bool, 2> &uniform, const double base) {
  const auto is_across = [&](const unsigned int axis) {
    return face->vertex(0)[axis] == face->vertex(1)[axis] && face->vertex(0)[axis] == face->vertex(2)[axis];
  };
  for (unsigned int axis = 0; axis < 2; ++axis)
    if (is_across(axis))
      return uniform[axis] ? boundary::seam : boundary::side;
  return is_across(2) && face->vertex(0)[2] == base ? boundary::base : boundary::surface;
}

dealii::types::boundary_id boundary_of(const dealii::Triangulation<3>::face_iterator &face,
                                       const LayeredGrid &grid) {
  return boundary_of(face, {grid.is_uniform_along(0), grid.is_uniform_along(1)}, grid.rows().front().bottom);
}

Box box_of(const LayeredGrid &grid, const Forest::cell_iterator &cell) {
  const int size = 1 << (grid.root_level() - cell->level());
  if (cell->level() == 0) {
    const int nx = grid.counts()[0] / size, ny = grid.counts()[1] / size, root = cell->index();
    return {{root % nx * size, root / nx % ny * size, root / nx / ny * size}, size, 0};
  }
  unsigned int child = 0;
  while (cell->parent()->child_index(child) != cell->index())
    ++child;
  return box_of(grid, cell->parent()).child(child);
}

std::unique_ptr<Forest> make_forest(const LayeredGrid &grid, const BoxCost &cost, MPI_Comm communicator,
                                    const std::function<bool(const Box &)> &is_split) {
  const auto &counts = grid.counts();
  const unsigned int levels = grid.root_level();
  dealii::Triangulation<3> roots;
  dealii::GridGenerator::subdivided_hyper_rectangle(
      roots, {counts[0] >> levels, counts[1] >> levels, counts[2] >> levels}, dealii::Point<3>(),
      dealii::Point<3>(counts[0], counts[1], counts[2]));
  dealii::GridTools::transform(
      [&](const dealii::Point<3> &p) {
        return position(grid, {std::round(p[0]), std::round(p[1]), std::round(p[2])});
      },
      roots);
  for (const auto &face : roots.active_face_iterators())
    if (face->at_boundary())
      face->set_boundary_id(boundary_of(face, grid));
  roots.set_all_manifold_ids(0);

  // Copies inherit this setting. A coarsened copy that moved cells between ranks would lose their materials.
  auto result = std::make_unique<Forest>(communicator, Forest::none, Forest::no_automatic_repartitioning);
  Forest &forest = *result;
  forest.copy_triangulation(roots);
  forest.set_manifold(0, GridManifold(grid));

  // Cells that only the 2:1 balance has made may have to be split again.
  while (levels > 0) {
    forest.repartition();
    int goes_on = 0;
    for (const auto &cell : forest.active_cell_iterators())
      if (cell->is_locally_owned() && cell->level() < static_cast<int>(levels))
        if (const Box box = box_of(grid, cell);
            is_split ? is_split(box) : 1 << grid.rows()[grid.row_at(box.corner[2])].level < box.size) {
          cell->set_refine_flag();
          goes_on = 1;
        }
    if (dealii::Utilities::MPI::max(goes_on, communicator) == 0)
      break;
    forest.execute_coarsening_and_refinement();
  }

  const boost::signals2::scoped_connection weights =
      forest.signals.weight.connect([&](const Forest::cell_iterator &cell, Forest::CellStatus) {
        return static_cast<unsigned int>(std::min(cost(box_of(grid, cell)), 1e6));
      });
  forest.repartition();

  // Parents need a material too: coarse multigrid levels consist of them.
  for (const auto &cell : forest.cell_iterators())
    cell->set_material_id(grid.rows()[grid.row_at(grid.logical({0, 0, cell->center()[2]})[2])].layer);
  return result;
}

std::vector<LocalBox> distribute_boxes(const LayeredGrid &grid, const BoxCost &cost, MPI_Comm communicator) {
  const auto owner = make_forest(grid, cost, communicator);
  const Forest &forest = *owner;

  const auto describe = [&](const Forest::cell_iterator &cell, const unsigned int edges,
                            const unsigned int id) {
    return LocalBox{{grid_point(grid, cell->vertex(0)), 1 << (grid.root_level() - cell->level()), edges},
                    cell->subdomain_id(),
                    id};
  };

  // Ranks own consecutive stretches of p4est's order, so ids that follow it are the same for any partition.
  std::vector<Forest::cell_iterator> leaves;
  for (const auto root : forest.get_p4est_tree_to_coarse_cell_permutation())
    append_owned_leaves(Forest::cell_iterator(&forest, 0, root), leaves);

  std::vector<LocalBox> boxes;
  std::vector<unsigned int> box_of_cell(forest.n_active_cells());
  unsigned int n_owned = 0, n_before = 0;
  for (const auto &cell : leaves) {
    box_of_cell[cell->active_cell_index()] = boxes.size();
    boxes.push_back(describe(cell, split_edges(cell), n_owned));
    n_owned += cut_into_tetrahedra(boxes.back().box).size();
  }
  MPI_Scan(&n_owned, &n_before, 1, MPI_UNSIGNED, MPI_SUM, communicator);
  n_before -= n_owned;
  for (LocalBox &box : boxes)
    box.first_cell += n_before;

  dealii::GridTools::exchange_cell_data_to_ghosts<std::uint64_t, Forest>(
      forest,
      [&](const Forest::active_cell_iterator &cell) {
        const LocalBox &local = boxes[box_of_cell[cell->active_cell_index()]];
        return std::uint64_t(local.box.split_edges) << 32 | local.first_cell;
      },
      [&](const Forest::active_cell_iterator &cell, const std::uint64_t &message) {
        boxes.push_back(describe(cell, message >> 32, message & 0xffffffff));
      });
  return boxes;
}

} // namespace jiban
