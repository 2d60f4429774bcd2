#include "mesh/padded_plan.h"

namespace jiban {

namespace {

class PaddedPlan : public MeshPlan {
public:
  PaddedPlan(std::shared_ptr<const MeshPlan> given, const Padding &thickness)
      : MeshPlan(*given), wide(std::move(given)) {
    padding = thickness;
    const double area = widths[0] * widths[1];
    for (unsigned int axis = 0; axis < 2; ++axis)
      widths[axis] -= 2 * padding[axis];
    for (LayerCells &layer : layers) {
      if (layer.count > 0 && layer.thinness == 0)
        layer.thinness = layer.count / typical_extent(layer);
      layer.volume *= widths[0] * widths[1] / area;
    }
  }

  std::unique_ptr<dealii::Triangulation<3>> make_mesh(MPI_Comm communicator,
                                                      const CellCost &cost) const override {
    auto mesh = wide->make_mesh(communicator, cost);
    std::vector<bool> is_moved(mesh->n_vertices());
    for (const auto &cell : mesh->cell_iterators())
      for (const unsigned int v : cell->vertex_indices())
        if (!is_moved[cell->vertex_index(v)]) {
          is_moved[cell->vertex_index(v)] = true;
          cell->vertex(v) -= dealii::Point<3>(padding[0], padding[1], 0);
        }
    return mesh;
  }

  std::vector<Row> rows_at(const double x, const double y) const override {
    return wide->rows_at(x + padding[0], y + padding[1]);
  }

  std::vector<unsigned int> layers_within(const dealii::Triangulation<3>::cell_iterator &cell,
                                          const std::vector<dealii::Point<3>> &points) const override {
    return wide->layers_within(cell, points);
  }

private:
  std::shared_ptr<const MeshPlan> wide;
};

} // namespace

Relief widen(Relief relief, const Padding &padding) {
  const auto move = [padding, size = relief.size](Relief::Surface &surface) {
    if (surface)
      surface = [=, inner = surface](const double x, const double y) {
        return inner(std::clamp(x - padding[0], 0., size[0]), std::clamp(y - padding[1], 0., size[1]));
      };
  };
  move(relief.terrain);
  for (Relief::Layer &layer : relief.layers) {
    move(layer.underside);
    move(layer.varying_thickness);
  }
  for (unsigned int axis = 0; axis < 2; ++axis) {
    relief.size[axis] += 2 * padding[axis];
    relief.origin[axis] -= padding[axis];
  }
  return relief;
}

std::shared_ptr<const MeshPlan> pad(std::shared_ptr<const MeshPlan> wide, const Padding &padding) {
  return padding == Padding{} ? std::move(wide) : std::make_shared<PaddedPlan>(std::move(wide), padding);
}

} // namespace jiban
