#include <jiban/mesh/mesh_plan.h>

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

std::unique_ptr<dealii::Triangulation<3>> MeshPlan::make_background(const dealii::Triangulation<3> &) const {
  return nullptr;
}

std::shared_ptr<const MeshPlan> plan_mesh(const LayeredGrid &grid, const Discretization &discretization) {
  return std::make_shared<FlatPlan>(grid, discretization);
}

} // namespace jiban
