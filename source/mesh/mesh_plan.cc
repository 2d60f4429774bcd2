#include <jiban/mesh/mesh_plan.h>

#include <deal.II/distributed/shared_tria.h>
#include <deal.II/grid/grid_tools.h>

namespace jiban {

namespace {

class FlatPlan : public MeshPlan {
public:
  FlatPlan(LayeredGrid boxes, const Discretization &element) : grid(std::move(boxes)) {
    discretization = element;
    widths = {grid.width(0), grid.width(1)};
    uniform = {grid.is_uniform_along(0), grid.is_uniform_along(1)};
    n_nodes = grid.estimate_nodes(element);
    layers.resize(grid.rows().front().layer + 1);
    for (unsigned int r = 0; r < grid.rows().size(); ++r) {
      const LayeredGrid::Row &row = grid.rows()[r];
      layers[row.layer].count += grid.n_cells(r, element.element);
      layers[row.layer].thinness += grid.n_cells(r, element.element) / grid.least_extent(r);
      layers[row.layer].height = row.top - row.bottom;
      layers[row.layer].volume += (row.top - row.bottom) * widths[0] * widths[1];
    }
    for (unsigned int l = 0; l < layers.size(); ++l)
      layers[l].size = grid.cell_size(l);
  }

  std::unique_ptr<dealii::Triangulation<3>> make_mesh(MPI_Comm communicator,
                                                      const CellCost &cost) const override {
    return jiban::make_mesh(grid, discretization.element, communicator, cost);
  }

  std::unique_ptr<dealii::Triangulation<3>>
  make_background(const dealii::Triangulation<3> &mesh) const override {
    return make_background_mesh(grid, mesh.get_communicator());
  }

  std::vector<Row> rows_at(double, double) const override {
    std::vector<Row> rows;
    for (const LayeredGrid::Row &row : grid.rows())
      rows.push_back({row.layer, row.bottom, row.top});
    return rows;
  }

private:
  LayeredGrid grid;
};

/// Equal boxes over a mesh, about one for six tetrahedra, with the layer that each one lies in.
class Voxels {
public:
  Voxels(const MeshPlan &plan, const dealii::Triangulation<3> &mesh) {
    std::array<double, 2> range = {-HUGE_VAL, -HUGE_VAL};
    for (const auto &vertex : mesh.get_vertices())
      range = {std::max(range[0], -vertex[2]), std::max(range[1], vertex[2])};
    MPI_Allreduce(MPI_IN_PLACE, range.data(), 2, MPI_DOUBLE, MPI_MAX, mesh.get_communicator());
    low = {0, 0, -range[0]};
    high = {plan.widths[0], plan.widths[1], range[1]};

    double volume = 0;
    for (const auto &layer : plan.layers)
      volume += layer.volume;
    const double size = std::cbrt(6 * volume / plan.n_cells());
    for (unsigned int axis = 0; axis < 3; ++axis)
      counts[axis] =
          axis < 2 && plan.uniform[axis] ? 1 : std::max(1L, std::lround((high[axis] - low[axis]) / size));

    claims.resize(std::size_t(counts[0]) * counts[1] * counts[2]);
    for (const auto &cell : mesh.active_cell_iterators())
      if (cell->is_locally_owned())
        claim(cell);
    MPI_Allreduce(MPI_IN_PLACE, claims.data(), claims.size(), MPI_UNSIGNED, MPI_MAX, mesh.get_communicator());
  }

  /// The boxes that hold some ground.
  void make_cells(dealii::Triangulation<3> &mesh) const {
    std::vector<dealii::Point<3>> vertices;
    for (unsigned int k = 0; k <= counts[2]; ++k)
      for (unsigned int j = 0; j <= counts[1]; ++j)
        for (unsigned int i = 0; i <= counts[0]; ++i)
          vertices.push_back(position({1. * i, 1. * j, 1. * k}));
    std::vector<dealii::CellData<3>> cells;
    for (unsigned int box = 0; box < claims.size(); ++box)
      if (claims[box] > 0) {
        const unsigned int i = box % counts[0], j = box / counts[0] % counts[1],
                           k = box / counts[0] / counts[1];
        cells.emplace_back().material_id = claims[box] % touched;
        for (unsigned int v = 0; v < 8; ++v)
          cells.back().vertices[v] =
              ((k + v / 4) * (counts[1] + 1) + j + v / 2 % 2) * (counts[0] + 1) + i + v % 2;
      }
    dealii::SubCellData none;
    dealii::GridTools::delete_unused_vertices(vertices, cells, none);
    mesh.create_triangulation(vertices, cells, none);
  }

  dealii::Point<3> low, high;

private:
  /// A claim is a layer plus one of these. The cell that holds a box's centre outranks one that has a node in
  /// it.
  static constexpr unsigned int touched = 1 << 16, centred = 2 * touched;

  dealii::Point<3> position(const dealii::Point<3> &index) const {
    dealii::Point<3> p;
    for (unsigned int axis = 0; axis < 3; ++axis)
      p[axis] = (1 - index[axis] / counts[axis]) * low[axis] + index[axis] / counts[axis] * high[axis];
    return p;
  }

  std::array<unsigned int, 3> box_at(const dealii::Point<3> &p) const {
    std::array<unsigned int, 3> box;
    for (unsigned int axis = 0; axis < 3; ++axis)
      box[axis] = static_cast<unsigned int>(
          std::clamp((p[axis] - low[axis]) / (high[axis] - low[axis]) * counts[axis], 0., counts[axis] - 1.));
    return box;
  }

  void claim(const dealii::Triangulation<3>::active_cell_iterator &cell) {
    const auto mark = [&](const std::array<unsigned int, 3> &box, const unsigned int rank) {
      unsigned int &best = claims[(std::size_t(box[2]) * counts[1] + box[1]) * counts[0] + box[0]];
      best = std::max(best, rank + cell->material_id());
    };
    for (unsigned int v = 0; v < 4; ++v)
      for (unsigned int w = 0; w <= v; ++w)
        mark(box_at(0.4995 * (cell->vertex(v) + cell->vertex(w)) + 0.001 * cell->center()), touched);

    dealii::Tensor<2, 3> edges;
    for (unsigned int v = 0; v < 3; ++v)
      edges[v] = cell->vertex(v + 1) - cell->vertex(0);
    const dealii::Tensor<2, 3> inverse = dealii::invert(edges);
    const auto corners = cell->bounding_box().get_boundary_points();
    const auto first = box_at(corners.first), last = box_at(corners.second);
    for (unsigned int k = first[2]; k <= last[2]; ++k)
      for (unsigned int j = first[1]; j <= last[1]; ++j)
        for (unsigned int i = first[0]; i <= last[0]; ++i)
          if (const dealii::Point<3> unit((position({i + 0.5, j + 0.5, k + 0.5}) - cell->vertex(0)) *
                                          inverse);
              cell->reference_cell().contains_point(unit, 1e-9))
            mark({i, j, k}, centred);
  }

  std::array<unsigned int, 3> counts{};
  std::vector<unsigned int> claims;
};

} // namespace

double MeshPlan::n_cells() const {
  double count = 0;
  for (const LayerCells &layer : layers)
    count += layer.count;
  return count;
}

double MeshPlan::typical_extent(const LayerCells &layer) const {
  const double cells_per_box = discretization.element == Element::tetrahedron ? 6 : 1;
  return std::min(layer.height, std::cbrt(cells_per_box * layer.volume / layer.count));
}

double MeshPlan::absorbing_share(const unsigned int layer) const {
  const double area = (widths[0] + 2 * padding[0]) * (widths[1] + 2 * padding[1]);
  const double below = layer + 1 == layers.size() && padding[2] > 0
                           ? widths[0] * widths[1] * padding[2] / layers[layer].volume
                           : 0;
  return 1 - widths[0] * widths[1] / area * (1 - std::min(below, 1.));
}

dealii::BoundingBox<3> MeshPlan::inside() const {
  constexpr double far = 1e30;
  dealii::Point<3> low(0, 0, -far), high(widths[0], widths[1], far);
  if (padding[2] > 0)
    low[2] = rows_at(widths[0] / 2, widths[1] / 2).at(0).bottom + padding[2];
  return std::pair(low, high);
}

// Any rank's tetrahedra may lie in any box, so every rank knows all boxes.
std::unique_ptr<dealii::Triangulation<3>>
MeshPlan::make_background(const dealii::Triangulation<3> &mesh) const {
  using Shared = dealii::parallel::shared::Triangulation<3>;
  const Voxels voxels(*this, mesh);
  auto boxes =
      std::make_unique<Shared>(mesh.get_communicator(), Shared::none, false, Shared::partition_zorder);
  voxels.make_cells(*boxes);
  for (const auto &face : boxes->active_face_iterators())
    if (face->at_boundary()) {
      const auto lies_at = [&](const dealii::Point<3> &corner, const unsigned int axis) {
        return face->vertex(0)[axis] == corner[axis] && face->vertex(3)[axis] == corner[axis];
      };
      face->set_boundary_id(lies_at(voxels.low, 2) ? boundary::base : boundary::surface);
      for (unsigned int axis = 0; axis < 2; ++axis)
        if (lies_at(voxels.low, axis) || lies_at(voxels.high, axis))
          face->set_boundary_id(uniform[axis] ? boundary::seam : boundary::side);
    }
  return boxes;
}

std::shared_ptr<const MeshPlan> plan_mesh(const LayeredGrid &grid, const Discretization &discretization) {
  return std::make_shared<FlatPlan>(grid, discretization);
}

} // namespace jiban
