#include "mesh/divided_plan.h"

namespace jiban {

namespace {

class DividedPlan : public MeshPlan {
public:
  DividedPlan(std::shared_ptr<const MeshPlan> given, Division parts)
      : MeshPlan(*given), whole(std::move(given)), division(std::move(parts)),
        first_sublayers(layers.size()) {
    layers.clear();
    for (const auto &[layer, share] : division.sublayers) {
      if (layers.empty() || division.sublayers[layers.size() - 1].layer != layer)
        first_sublayers[layer] = layers.size();
      LayerCells &cells = layers.emplace_back(whole->layers[layer]);
      cells.count *= share;
      cells.volume *= share;
      cells.thinness *= share;
    }
  }

  std::unique_ptr<dealii::Triangulation<3>> make_mesh(MPI_Comm communicator,
                                                      const CellCost &cost) const override {
    const CellCost of_layers = [&](const unsigned int layer, const double thickness) {
      return cost(first_sublayers[layer], thickness);
    };
    return relabel(whole->make_mesh(communicator, cost ? of_layers : cost));
  }

  std::unique_ptr<dealii::Triangulation<3>>
  make_background(const dealii::Triangulation<3> &mesh) const override {
    return relabel(whole->make_background(mesh));
  }

  std::vector<Row> rows_at(const double x, const double y) const override {
    std::vector<Row> rows = whole->rows_at(x, y);
    for (Row &row : rows)
      row.layer = division.sublayer_at(row.layer, {x, y, (row.bottom + row.top) / 2});
    return rows;
  }

  std::vector<unsigned int> layers_within(const dealii::Triangulation<3>::cell_iterator &cell,
                                          const std::vector<dealii::Point<3>> &points) const override {
    std::vector<unsigned int> found = whole->layers_within(cell, points);
    for (unsigned int &layer : found)
      layer = division.sublayer_at(layer, cell->center());
    return found;
  }

private:
  std::unique_ptr<dealii::Triangulation<3>> relabel(std::unique_ptr<dealii::Triangulation<3>> mesh) const {
    if (mesh)
      for (const auto &cell : mesh->cell_iterators())
        cell->set_material_id(division.sublayer_at(cell->material_id(), cell->center()));
    return mesh;
  }

  std::shared_ptr<const MeshPlan> whole;
  Division division;
  std::vector<unsigned int> first_sublayers; ///< By layer.
};

} // namespace

std::shared_ptr<const MeshPlan> divide(std::shared_ptr<const MeshPlan> whole, Division division) {
  return std::make_shared<DividedPlan>(std::move(whole), std::move(division));
}

} // namespace jiban
