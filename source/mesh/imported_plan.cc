#include "mesh/imported_mesh.h"
#include "mesh/rows.h"

#include <deal.II/numerics/rtree.h>

#include <iomanip>

namespace jiban {

namespace {

/// A layer's cell size is that which is not exceeded in this share of its volume.
constexpr double typical_share = 0.9;

/// The elevations between which a vertical line lies in a tetrahedron, the lower first if it does at all.
std::pair<double, double> pierce(const std::array<dealii::Point<3>, 4> &corners, const double x,
                                 const double y) {
  dealii::Tensor<2, 3> edges;
  for (unsigned int v = 0; v < 3; ++v)
    edges[v] = corners[v + 1] - corners[0];
  const dealii::Tensor<2, 3> inverse = dealii::invert(edges);
  const dealii::Tensor<1, 3> start = (dealii::Point<3>(x, y, corners[0][2]) - corners[0]) * inverse,
                             rate = inverse[2];
  double low = -HUGE_VAL, high = HUGE_VAL;
  for (unsigned int k = 0; k < 4; ++k) {
    const double value = 1e-7 + (k < 3 ? start[k] : 1 - start[0] - start[1] - start[2]),
                 slope = k < 3 ? rate[k] : -rate[0] - rate[1] - rate[2];
    if (slope > 0)
      low = std::max(low, -value / slope);
    else if (slope < 0)
      high = std::min(high, -value / slope);
    else if (value < 0)
      return {0, 0};
  }
  return {corners[0][2] + low, corners[0][2] + high};
}

class ImportedPlan : public MeshPlan {
public:
  ImportedPlan(MeshFile given, const Discretization &element, const bool periodic) : file(std::move(given)) {
    discretization = element;
    widths = {file.highest[0] - file.lowest[0], file.highest[1] - file.lowest[1]};
    for (Position &vertex : file.vertices)
      vertex = {vertex[0] - file.lowest[0], vertex[1] - file.lowest[1], vertex[2]};
    if (periodic)
      match_sides();
    survey();
  }

  std::unique_ptr<dealii::Triangulation<3>> make_mesh(MPI_Comm communicator,
                                                      const CellCost &cost) const override {
    const auto id_of = [](const MeshFile::Face &face) {
      return face.boundary == MeshFile::Boundary::base   ? boundary::base
             : face.boundary == MeshFile::Boundary::side ? boundary::side
                                                         : boundary::surface;
    };
    return make_imported_mesh(file, {{{0, 0, file.lowest[2]}, {widths[0], widths[1], file.highest[2]}}},
                              id_of, cost, communicator);
  }

  std::vector<Row> rows_at(const double x, const double y) const override {
    std::vector<Row> stretches;
    const auto add = [&](const unsigned int cell, const std::array<unsigned int, 4> &corners) {
      const auto [bottom, top] = pierce({vertex(cell, corners[0]), vertex(cell, corners[1]),
                                         vertex(cell, corners[2]), vertex(cell, corners[3])},
                                        x, y);
      if (bottom < top)
        stretches.push_back({file.materials[cell], bottom, top});
    };
    for (auto hit = outlines.qbegin(boost::geometry::index::intersects(dealii::Point<2>(x, y)));
         hit != outlines.qend(); ++hit)
      if (file.vertices_per_cell == 4)
        add(hit->second, {0, 1, 2, 3});
      else
        for (const auto &[first, second] : {std::pair{1U, 3U}, {1, 5}, {2, 3}, {2, 6}, {4, 5}, {4, 6}})
          add(hit->second, {0, first, second, 7});
    return join(stretches);
  }

private:
  dealii::Point<3> vertex(const std::size_t cell, const unsigned int v) const {
    return point(file.vertices[file.cells[cell * file.vertices_per_cell + v]]);
  }

  /// Turns overlapping stretches of cells into rows. The ground above a cavity fills it.
  std::vector<Row> join(std::vector<Row> &stretches) const {
    std::sort(stretches.begin(), stretches.end(), [](const Row &a, const Row &b) {
      return std::tie(a.bottom, a.top, a.layer) < std::tie(b.bottom, b.top, b.layer);
    });
    std::vector<Row> strata, rows;
    for (const Row &stretch : stretches)
      if (!strata.empty() && stretch.layer == strata.back().layer)
        strata.back().top = std::max(strata.back().top, stretch.top);
      else if (const double bottom = strata.empty() ? stretch.bottom : strata.back().top;
               stretch.top - bottom > 1e-3 * row_heights[stretch.layer])
        strata.push_back({stretch.layer, bottom, stretch.top});
    for (const Row &stratum : strata)
      append_rows(stratum, row_heights[stratum.layer], rows);
    return rows;
  }

  void survey() {
    layers.resize(*std::max_element(file.materials.begin(), file.materials.end()) + 1);
    std::vector<std::vector<std::pair<double, double>>> sizes(layers.size());
    std::vector<std::pair<dealii::BoundingBox<2>, unsigned int>> boxes;
    for (unsigned int cell = 0; cell < file.n_cells(); ++cell) {
      std::vector<dealii::Point<3>> corners;
      for (unsigned int v = 0; v < file.vertices_per_cell; ++v)
        corners.push_back(vertex(cell, v));
      const auto [low, high] = dealii::BoundingBox<3>(corners).get_boundary_points();
      const double size = std::max({high[0] - low[0], high[1] - low[1], high[2] - low[2]});
      sizes[file.materials[cell]].emplace_back(size, file.volume(cell));
      layers[file.materials[cell]].volume += file.volume(cell);
      boxes.emplace_back(std::pair(dealii::Point<2>(low[0], low[1]), dealii::Point<2>(high[0], high[1])),
                         cell);
      boxes.back().first.extend(1e-6 * size);
    }
    outlines = dealii::pack_rtree(boxes);
    for (unsigned int l = 0; l < layers.size(); ++l) {
      std::sort(sizes[l].begin(), sizes[l].end());
      layers[l].count = sizes[l].size();
      row_heights.push_back(sizes[l].empty() ? 0 : sizes[l][sizes[l].size() / 2].first);
      double smaller = 0;
      for (const auto &[size, volume] : sizes[l]) {
        layers[l].size = smaller < typical_share * layers[l].volume ? size : layers[l].size;
        smaller += volume;
      }
      layers[l].height = layers[l].size;
      // Columns need be no finer than this, however small the cells of a structure are.
      row_heights[l] = std::max(row_heights[l], layers[l].size / 4);
    }

    const double p = discretization.degree, n_vertices = file.vertices.size(),
                 half_faces = file.boundary.size() / 2.;
    n_nodes = discretization.element == Element::tetrahedron
                  ? p * n_vertices + (p - 1) * (n_cells() + half_faces)
              : discretization.element == Element::hexahedron ? p * p * (p * n_cells() + half_faces)
                                                              : std::pow(p + 1, 3) * n_cells();
  }

  /// Makes the vertices on opposite sides agree to the last bit, as ties need them to.
  void match_sides() {
    const double tolerance = 1e-7 * std::max(widths[0], widths[1]);
    for (unsigned int axis = 0; axis < 3; ++axis) {
      std::vector<double *> values;
      for (const MeshFile::Face &face : file.boundary)
        for (unsigned int v = 0; face.boundary == MeshFile::Boundary::side && v < n_face_vertices(); ++v)
          values.push_back(&file.vertices[face.vertices[v]][axis]);
      std::sort(values.begin(), values.end(), [](const double *a, const double *b) { return *a < *b; });
      for (std::size_t k = 0; k < values.size(); ++k) {
        *values[k] = k > 0 && *values[k] - *values[k - 1] < tolerance ? *values[k - 1] : *values[k];
        if (axis < 2)
          *values[k] = *values[k] < tolerance                  ? 0
                       : *values[k] > widths[axis] - tolerance ? widths[axis]
                                                               : *values[k];
      }
    }

    std::map<std::set<Position>, std::pair<unsigned int, Position>> partners;
    for (const MeshFile::Face &face : file.boundary)
      if (face.boundary == MeshFile::Boundary::side) {
        const Position &first = file.vertices[face.vertices[0]];
        const unsigned int across =
            first[0] == file.vertices[face.vertices[1]][0] && first[0] == file.vertices[face.vertices[2]][0]
                ? 0
                : 1;
        std::set<Position> corners;
        for (unsigned int v = 0; v < n_face_vertices(); ++v) {
          Position p = file.vertices[face.vertices[v]];
          p[across] = p[across] == widths[across] ? 0 : p[across];
          corners.insert(p);
        }
        ++partners.try_emplace(corners, 0, first).first->second.first;
      }
    for (const auto &[corners, found] : partners)
      if (found.first != 2)
        throw InputError(
            concat(std::setprecision(12),
                   "Ground/Sides: periodic sides need the same faces on opposite sides of the mesh, and "
                   "that at ",
                   file.lowest[0] + found.second[0], ", ", file.lowest[1] + found.second[1], ", ",
                   found.second[2], " has no partner. Use Gmsh's Periodic Surface, or free field."));
  }

  unsigned int n_face_vertices() const { return file.vertices_per_cell == 4 ? 3 : 4; }

  std::vector<double> row_heights; ///< By layer.
  MeshFile file; ///< Its vertices are moved to the south-west corner, and its bounds are not.
  dealii::RTree<std::pair<dealii::BoundingBox<2>, unsigned int>> outlines; ///< Of the cells, in plan.
};

} // namespace

std::shared_ptr<const MeshPlan> plan_mesh(MeshFile file, const Discretization &discretization,
                                          const bool periodic) {
  return std::make_shared<ImportedPlan>(std::move(file), discretization, periodic);
}

} // namespace jiban
