#include "mesh/box_forest.h"
#include "mesh/cell_counts.h"
#include "mesh/distribution.h"
#include "mesh/rows.h"
#include "mesh/tent_mesher.h"

#include <numeric>

namespace jiban {

namespace {

/// Hexahedra cannot vanish, so their rows keep this share of their greatest height.
constexpr double flattest_row = 0.05;

/// Counting the cells of a larger mesh would keep a user waiting, often only to hear that it does not fit.
constexpr double most_counted_cells = 5e6;

/// Six, and more for the rounding of widths and rows and for the grading.
constexpr double tetrahedra_per_cube = 10;

class ReliefPlan : public MeshPlan {
public:
  ReliefPlan(const Relief &relief, const Discretization &element, Warnings &warnings)
      : strata(relief, warnings) {
    discretization = element;
    uniform = {relief.size[0] == 0, relief.size[1] == 0};
    layers.resize(strata.layers.size());
  }

  std::vector<Row> rows_at(const double x, const double y) const override {
    const std::vector<double> z = strata.interfaces(x, y);
    std::vector<Row> rows;
    for (unsigned int l = layers.size(); l-- > 0;)
      if (z[l] > z[l + 1] && layers[l].count > 0)
        append_rows({l, rows.empty() ? z.back() : rows.back().top, z[l]}, strata.layers[l].row_height(),
                    rows);
    return rows;
  }

protected:
  Stratigraphy strata;
};

class TentPlan : public ReliefPlan {
public:
  TentPlan(const Relief &relief, const Discretization &element, Warnings &warnings)
      : ReliefPlan(relief, element, warnings) {
    estimate();
    if (n_cells() < most_counted_cells)
      count();
  }

  std::unique_ptr<dealii::Triangulation<3>> make_mesh(MPI_Comm communicator) const override {
    const TentMesher mesher(strata);
    return distribute([&](const CellVisitor &visit) { mesher.sweep(visit); },
                      {{{0, 0, strata.base}, {widths[0], widths[1], strata.summit}}},
                      [&](const auto &face, const auto &) { return boundary_of(face, uniform, strata.base); },
                      communicator);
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

/// A grid of equal boxes whose rows are stretched between the interfaces.
class DrapedPlan : public ReliefPlan {
public:
  DrapedPlan(const Relief &relief, const Discretization &element, Warnings &warnings)
      : ReliefPlan(relief, element, warnings) {
    const double finest = strata.finest_cell_size();
    for (unsigned int l = 0; l < layers.size(); ++l)
      if (strata.extents[l].greatest_thickness > 0)
        present.push_back(l);
    for (const unsigned int l : present)
      slabs.push_back(
          {finest * pieces(strata.extents[l].greatest_thickness, strata.layers[l].row_height()), finest});
    grid = std::make_unique<LayeredGrid>(relief.size, slabs);

    widths = {grid->width(0), grid->width(1)};
    n_nodes = grid->estimate_nodes(element);
    for (unsigned int r = 0; r < grid->rows().size(); ++r)
      layers[present[grid->rows()[r].layer]].count += grid->n_cells(r, element.element);
    for (const unsigned int l : present) {
      const double n_rows = layers[l].count / grid->n_cells(0, element.element);
      layers[l].size = layers[l].height = strata.extents[l].greatest_thickness / n_rows;
      for (unsigned int axis = 0; axis < 2; ++axis)
        layers[l].size = std::max(layers[l].size, relief.size[axis] / grid->counts()[axis]);
      layers[l].volume = strata.extents[l].mean_thickness * widths[0] * widths[1];
    }
  }

  std::unique_ptr<dealii::Triangulation<3>> make_mesh(MPI_Comm communicator) const override {
    auto forest = make_forest(*grid, false, communicator);
    forest->reset_all_manifolds();
    std::vector<bool> moved(forest->n_vertices());
    for (const auto &cell : forest->cell_iterators()) {
      for (const unsigned int v : cell->vertex_indices())
        if (!moved[cell->vertex_index(v)]) {
          moved[cell->vertex_index(v)] = true;
          cell->vertex(v)[2] = drape(cell->vertex(v));
        }
      cell->set_material_id(layer_of(cell));
    }
    return forest;
  }

private:
  /// The elevation of a vertex of the grid.
  double drape(const dealii::Point<3> &vertex) const {
    const std::vector<double> z = strata.interfaces(vertex[0], vertex[1]);
    std::vector<double> least;
    for (const unsigned int l : present)
      least.push_back(flattest_row * strata.extents[l].greatest_thickness);
    double reserved = std::accumulate(least.begin(), least.end(), 0.);
    const double scale = std::min(1., (z.front() - z.back()) / (2 * reserved));

    double top = z.front(), depth = -vertex[2];
    for (std::size_t k = 0;; ++k) {
      reserved -= least[k];
      const bool is_last = k + 1 == present.size();
      const double bottom = is_last ? z.back()
                                    : std::max(z.back() + scale * reserved,
                                               std::min(z[present[k] + 1], top - scale * least[k]));
      if (const double share = depth / slabs[k].thickness; is_last || share <= 1)
        return (1 - share) * top + share * bottom;
      depth -= slabs[k].thickness;
      top = bottom;
    }
  }

  /// The layer that fills most of a cell's four vertical edges.
  unsigned int layer_of(const dealii::Triangulation<3>::cell_iterator &cell) const {
    std::vector<double> lengths(layers.size());
    for (unsigned int v = 0; v < 4; ++v) {
      const std::vector<double> z = strata.interfaces(cell->vertex(v)[0], cell->vertex(v)[1]);
      for (const unsigned int l : present)
        lengths[l] +=
            std::max(0., std::min(z[l], cell->vertex(v + 4)[2]) - std::max(z[l + 1], cell->vertex(v)[2]));
    }
    return *std::max_element(present.begin(), present.end(), [&](const unsigned int a, const unsigned int b) {
      return lengths[a] < lengths[b];
    });
  }

  std::vector<unsigned int> present; ///< The layer of each slab.
  std::vector<LayeredGrid::Slab> slabs;
  std::unique_ptr<LayeredGrid> grid;
};

} // namespace

std::shared_ptr<const MeshPlan> plan_mesh(const Relief &relief, const Discretization &discretization,
                                          Warnings &warnings) {
  if (discretization.element == Element::tetrahedron)
    return std::make_shared<TentPlan>(relief, discretization, warnings);
  return std::make_shared<DrapedPlan>(relief, discretization, warnings);
}

} // namespace jiban
