#include "mesh/box_forest.h"
#include "mesh/distribution.h"
#include "mesh/drape.h"
#include "mesh/relief_plan.h"

#include <map>
#include <unordered_set>

namespace jiban {

namespace {

/// Counting the boxes of a larger mesh would keep a user waiting.
constexpr std::size_t most_counted_boxes = 500'000;

/// The octrees that make_forest() would make, on one rank.
class Octrees {
public:
  explicit Octrees(const Drape &drape) : drape(drape), root_size(1 << drape.grid().root_level()) {
    for_each_root([&](const Box &root) { consider(root); });
  }

  bool is_whole() const { return n_boxes <= most_counted_boxes; }

  void for_each_leaf(const std::function<void(const Box &)> &visit) const {
    const std::function<void(const Box &)> descend = [&](const Box &box) {
      if (box.size == 1 || split.count(key(box)) == 0)
        return visit(box);
      for (int k = 0; k < 8; ++k)
        descend(box.child(k));
    };
    for_each_root(descend);
  }

private:
  /// No two boxes above the finest have the same centre.
  static std::uint64_t key(const Box &box) { return morton_key(box.child(7).corner); }

  void for_each_root(const std::function<void(const Box &)> &visit) const {
    const auto [nx, ny, nz] = drape.grid().counts();
    for (int k = 0; k < static_cast<int>(nz); k += root_size)
      for (int j = 0; j < static_cast<int>(ny); j += root_size)
        for (int i = 0; i < static_cast<int>(nx) && is_whole(); i += root_size)
          visit({{i, j, k}, root_size, 0});
  }

  void consider(const Box &box) {
    if (++n_boxes <= most_counted_boxes && drape.is_split(box))
      refine(box);
  }

  // For the 2:1 balance, all neighbours of its size must exist first.
  void refine(const Box &box) {
    if (!split.insert(key(box)).second)
      return;
    for (int n = 0; n < 27 && box.size < root_size; ++n) {
      const GridPoint shift = {n % 3 - 1, n / 3 % 3 - 1, n / 9 - 1};
      Box parent{{}, 2 * box.size, 0};
      for (unsigned int axis = 0; axis < 3; ++axis) {
        const int last = drape.grid().counts()[axis] - 1;
        parent.corner[axis] = std::clamp(box.corner[axis] + shift[axis] * box.size, 0, last) & -parent.size;
      }
      refine(parent);
    }
    for (int k = 0; k < 8; ++k)
      consider(box.child(k));
  }

  const Drape &drape;
  int root_size;
  std::unordered_set<std::uint64_t> split;
  std::size_t n_boxes = 0;
};

/// Puts hanging vertices on the edges and faces of their coarse neighbours.
void close_gaps(Forest &forest) {
  for (const auto &cell : forest.active_cell_iterators())
    if (!cell->is_artificial()) {
      for (const unsigned int l : cell->line_indices())
        if (const auto line = cell->line(l); line->has_children())
          line->child(0)->vertex(1)[2] = (line->vertex(0)[2] + line->vertex(1)[2]) / 2;
      for (const auto &face : cell->face_iterators())
        if (face->has_children())
          face->child(0)->vertex(3)[2] = face->center()[2];
    }
}

/// The vertical line at (s, t) in the unit square of a box, where the interfaces are truly at `exact`. The
/// mesh's surface is bilinear, so an interface keeps its true elevation or its true depth, whichever bends it
/// less.
Drape::Edge line_within(const Drape::Edges &edges, const double s, const double t,
                        const std::vector<double> &exact) {
  Drape::Edge line{std::vector<double>(exact.size()), 0, 0};
  for (unsigned int v = 0; v < 4; ++v) {
    const double weight = (v % 2 == 1 ? s : 1 - s) * (v / 2 == 1 ? t : 1 - t);
    line.bottom += weight * edges[v].bottom;
    line.top += weight * edges[v].top;
    for (std::size_t k = 0; k < exact.size(); ++k)
      line.interfaces[k] += weight * edges[v].interfaces[k];
  }
  const double of_surface = exact[0] - line.interfaces[0];
  for (std::size_t k = 1; k < exact.size(); ++k) {
    const double bend = exact[k] - line.interfaces[k];
    line.interfaces[k] += std::abs(bend) < std::abs(bend - of_surface) ? bend : bend - of_surface;
  }
  return line;
}

class DrapedPlan : public ReliefPlan {
public:
  DrapedPlan(const Relief &relief, const Discretization &element, Warnings &warnings)
      : ReliefPlan(relief, element, warnings), drape(strata) {
    const LayeredGrid &grid = drape.grid();
    widths = {grid.width(0), grid.width(1)};
    for (unsigned int l = 0; l < layers.size(); ++l)
      layers[l].volume = strata.extents[l].mean_thickness * widths[0] * widths[1];
    if (const Octrees octrees(drape); octrees.is_whole())
      octrees.for_each_leaf([&](const Box &box) { count(box); });
    else
      estimate();
  }

  std::unique_ptr<dealii::Triangulation<3>> make_mesh(MPI_Comm communicator,
                                                      const CellCost &cost) const override {
    const auto cost_of_box = [&](const Box &box) {
      const Drape::Edges edges = drape.edges_of(box);
      return cost ? cost(drape.layer_of(edges), least_extent(box, edges)) : 1;
    };
    auto forest = make_forest(drape.grid(), cost_of_box, communicator,
                              [&](const Box &box) { return drape.is_split(box); });
    forest->reset_all_manifolds();
    for (const auto &cell : forest->cell_iterators()) {
      const Drape::Edges edges = drape.edges_of(box_of(drape.grid(), cell));
      for (unsigned int v = 0; v < 4; ++v) {
        cell->vertex(v)[2] = edges[v].bottom;
        cell->vertex(v + 4)[2] = edges[v].top;
      }
      cell->set_material_id(drape.layer_of(edges));
    }
    close_gaps(*forest);
    return forest;
  }

  std::vector<unsigned int> layers_within(const dealii::Triangulation<3>::cell_iterator &cell,
                                          const std::vector<dealii::Point<3>> &points) const override {
    if (!strata.relief.mixes_layers)
      return {};
    const Box box = box_of(drape.grid(), cell);
    const Drape::Edges edges = drape.edges_of(box);
    const unsigned int own = drape.layer_of(edges);
    std::map<std::array<double, 2>, Drape::Edge> lines;
    std::vector<unsigned int> found;
    for (const dealii::Point<3> &p : points) {
      const auto [entry, is_new] = lines.try_emplace({p[0], p[1]});
      Drape::Edge &line = entry->second;
      if (is_new) {
        const auto [x, y, z] =
            drape.grid().position({box.corner[0] + p[0] * box.size, box.corner[1] + p[1] * box.size, 0});
        line = line_within(edges, p[0], p[1], strata.interfaces(x, y));
      }
      // On the top or the bottom, rounding could find a layer that is absent.
      const double z = line.bottom + std::clamp(p[2], 1e-6, 1 - 1e-6) * (line.top - line.bottom);
      unsigned int layer = 0;
      while (layer + 1 < layers.size() && z < line.interfaces[layer + 1])
        ++layer;
      found.push_back(layers[layer].count > 0 ? layer : own);
    }
    return std::count(found.begin(), found.end(), own) == static_cast<long>(found.size())
               ? std::vector<unsigned int>()
               : found;
  }

private:
  double least_extent(const Box &box, const Drape::Edges &edges) const {
    double extent = std::min(drape.widths_of(box)[0], drape.widths_of(box)[1]);
    for (const Drape::Edge &edge : edges)
      extent = std::min(extent, edge.top - edge.bottom);
    return extent;
  }

  void count(const Box &box) {
    const Drape::Edges edges = drape.edges_of(box);
    LayerCells &layer = layers[drape.layer_of(edges)];
    layer.count += 1;
    layer.thinness += 1 / least_extent(box, edges);
    for (const Drape::Edge &edge : edges)
      layer.height = std::max(layer.height, edge.top - edge.bottom);
    const auto [dx, dy] = drape.widths_of(box);
    layer.size = std::max({layer.size, layer.height, uniform[0] ? 0 : dx, uniform[1] ? 0 : dy});
    double nodes = 1;
    for (const int start : box.corner)
      nodes *= discretization.degree + (start == 0 || discretization.element != Element::hexahedron ? 1 : 0);
    n_nodes += nodes;
  }

  void estimate() {
    const LayeredGrid &grid = drape.level_grid();
    n_nodes = grid.estimate_nodes(discretization);
    for (unsigned int r = 0; r < grid.rows().size(); ++r) {
      const unsigned int l = drape.layer_of(grid.rows()[r]);
      layers[l].count += grid.n_cells(r, discretization.element);
      layers[l].size = strata.layers[l].cell_size;
      layers[l].height = strata.layers[l].row_height();
    }
  }

  Drape drape;
};

} // namespace

std::shared_ptr<const MeshPlan> plan_draped_mesh(const Relief &relief, const Discretization &discretization,
                                                 Warnings &warnings) {
  return std::make_shared<DrapedPlan>(relief, discretization, warnings);
}

} // namespace jiban
