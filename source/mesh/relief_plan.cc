#include "mesh/relief_plan.h"

#include "mesh/box_forest.h"
#include "mesh/cell_counts.h"
#include "mesh/distribution.h"
#include "mesh/rows.h"
#include "mesh/tent_mesher.h"

namespace jiban {

namespace {

/// Counting the cells of a larger mesh would keep a user waiting, often only to hear that it does not fit.
constexpr double most_counted_cells = 5e6;

/// Six, and more for the rounding of widths and rows and for the grading.
constexpr double tetrahedra_per_cube = 10;

class TentPlan : public ReliefPlan {
public:
  TentPlan(const Relief &relief, const Discretization &element, Warnings &warnings)
      : ReliefPlan(relief, element, warnings) {
    estimate();
    if (n_cells() < most_counted_cells)
      count();
  }

  std::unique_ptr<dealii::Triangulation<3>> make_mesh(MPI_Comm communicator,
                                                      const CellCost &cost) const override {
    const TentMesher mesher(strata);
    return distribute([&](const CellVisitor &visit) { mesher.sweep(visit); },
                      {{{0, 0, strata.base}, {widths[0], widths[1], strata.summit}}},
                      [&](const auto &face, const auto &) { return boundary_of(face, uniform, strata.base); },
                      cost, communicator);
  }

private:
  void estimate() {
    const Relief &relief = strata.relief;
    const double finest = strata.finest_cell_size();
    widths = {uniform[0] ? finest : relief.size[0], uniform[1] ? finest : relief.size[1]};
    for (std::size_t l = 0; l < layers.size(); ++l) {
      const double size = strata.layers[l].cell_size, height = strata.layers[l].row_height(),
                   width = uniform[0] || uniform[1] || relief.periodic ? finest : size;
      const double volume = strata.extents[l].mean_thickness * widths[0] * widths[1];
      // A layer may be present between the samples that missed it.
      layers[l] = {std::max(1., tetrahedra_per_cube * volume / (height * width * width)), size, volume,
                   height};
    }
    n_nodes = n_cells() * std::pow(discretization.degree, 3) / 6;
    refuse_if_beyond_numbering(3 * n_nodes, pieces(std::max(widths[0], widths[1]), finest));
  }

  void count() {
    const TentMesher mesher(strata);
    layers.assign(layers.size(), {});
    // Slopes stretch some cells upwards, and what the cells resolve depends on their widths and tents.
    const double n_vertices = mesher.sweep([&](const Tetrahedron &cell) {
      LayerCells &layer = layers[cell.layer];
      layer.count += 1;
      layer.thinness += 1 / cell.thickness();
      layer.volume += cell.volume();
      const auto &p = cell.positions;
      for (unsigned int axis = 0; axis < 2; ++axis)
        if (const auto [low, high] = std::minmax({p[0][axis], p[1][axis], p[2][axis], p[3][axis]});
            !uniform[axis])
          layer.size = std::max(layer.size, high - low);
      if (p[0][0] == p[1][0] && p[0][1] == p[1][1])
        layer.height = std::max(layer.height, p[0][2] - p[1][2]);
      layer.size = std::max(layer.size, layer.height);
    });
    // By Euler's formula there are about as many edges as vertices, cells and half the outer faces.
    n_nodes = discretization.degree == 1 ? n_vertices
                                         : 2 * n_vertices + n_cells() + 2. * mesher.n_surface_vertices();
  }
};

} // namespace

ReliefPlan::ReliefPlan(const Relief &relief, const Discretization &element, Warnings &warnings)
    : strata(relief, warnings) {
  discretization = element;
  uniform = {relief.size[0] == 0, relief.size[1] == 0};
  layers.resize(strata.layers.size());
}

std::vector<MeshPlan::Row> ReliefPlan::rows_at(const double x, const double y) const {
  const std::vector<double> z = strata.interfaces(x, y);
  std::vector<Row> rows;
  for (unsigned int l = layers.size(); l-- > 0;)
    if (z[l] > z[l + 1] && layers[l].count > 0)
      append_rows({l, rows.empty() ? z.back() : rows.back().top, z[l]}, strata.layers[l].row_height(), rows);
  return rows;
}

std::shared_ptr<const MeshPlan> plan_mesh(const Relief &relief, const Discretization &discretization,
                                          Warnings &warnings) {
  if (discretization.element == Element::tetrahedron)
    return std::make_shared<TentPlan>(relief, discretization, warnings);
  return plan_draped_mesh(relief, discretization, warnings);
}

} // namespace jiban
