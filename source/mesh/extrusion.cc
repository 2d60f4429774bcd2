#include "mesh/padded_plan.h"

#include <map>

namespace jiban {

namespace {

using Vertices = std::array<unsigned int, 4>;
constexpr unsigned int no_vertex = ~0U;

/// From one new cell to the next. Slow waves die out in the first ones.
constexpr double growth = 1.4;

Vertices sorted(Vertices vertices) {
  std::sort(vertices.begin(), vertices.end());
  return vertices;
}

/// Sweeps the faces of one side of a mesh's bounding box outwards.
class Extrusion {
public:
  Extrusion(MeshFile &file, const unsigned int axis, const bool far)
      : file(file), axis(axis), far(far), n_corners(file.vertices_per_cell == 4 ? 3 : 4) {}

  bool covers(const MeshFile::Face &face) const {
    const double end = (far ? file.highest : file.lowest)[axis];
    return face.boundary == (axis == 2 ? MeshFile::Boundary::base : MeshFile::Boundary::side) &&
           std::all_of(face.vertices.begin(), face.vertices.begin() + n_corners, [&](const unsigned int v) {
             return std::abs(file.vertices[v][axis] - end) <= 1e-6 * (file.highest[0] - file.lowest[0]);
           });
  }

  void sweep(const double thickness, const double largest, const std::optional<unsigned int> material) {
    double size = largest;
    for (const MeshFile::Face &face : file.boundary)
      if (covers(face))
        size = std::min(size,
                        std::max(std::cbrt(file.volume(face.cell) * (n_corners == 3 ? 6 : 1)), largest / 20));
    std::vector<double> depths = {size};
    while (depths.back() < 0.999 * thickness)
      depths.push_back(depths.back() + (size = std::min(growth * size, largest)));
    const double start = (far ? file.highest : file.lowest)[axis];
    for (const double depth : depths)
      add_cells(start + (far ? thickness : -thickness) * (depth / depths.back()), material);
  }

private:
  /// Ascending for a triangle, so that neighbours cut their common side alike, and else lexicographic.
  Vertices corners_of(const MeshFile::Face &face) const {
    Vertices corners = face.vertices;
    if (const unsigned int *cell = &file.cells[std::size_t(face.cell) * file.vertices_per_cell];
        n_corners == 4)
      std::copy_if(cell, cell + 8, corners.begin(), [&](const unsigned int v) {
        return std::count(face.vertices.begin(), face.vertices.end(), v) > 0;
      });
    return corners;
  }

  /// Returns its index.
  unsigned int add_cell(const std::initializer_list<unsigned int> vertices, const unsigned int material) {
    const auto cell = file.cells.insert(file.cells.end(), vertices);
    const auto edge = [&](const unsigned int v) {
      const auto &from = file.vertices[cell[0]], &to = file.vertices[cell[v]];
      return dealii::Point<3>(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
    };
    if (dealii::cross_product_3d<3, double, double>(edge(1), edge(2)) * edge(n_corners) < 0)
      for (unsigned int v = 0; v < file.vertices_per_cell; v += 4)
        std::swap(cell[v + 1], cell[v + 2]);
    file.materials.push_back(material);
    return file.n_cells() - 1;
  }

  void add_cells(const double coordinate, const std::optional<unsigned int> given) {
    std::map<unsigned int, unsigned int> moved;
    const auto next = [&](const unsigned int v) {
      const auto [entry, is_new] = moved.try_emplace(v, file.vertices.size());
      if (is_new) {
        file.vertices.push_back(file.vertices[v]);
        file.vertices.back()[axis] = coordinate;
      }
      return entry->second;
    };
    const auto for_each_edge = [&](const MeshFile::Face &face, const auto &visit) {
      const Vertices v = corners_of(face);
      constexpr std::array<std::array<unsigned int, 2>, 5> ends = {{{1, 2}, {0, 1}, {0, 2}, {1, 3}, {2, 3}}};
      for (unsigned int k = 0; k < n_corners; ++k) {
        const auto [first, second] = ends[k + n_corners - 3];
        visit(std::pair(std::min(v[first], v[second]), std::max(v[first], v[second])));
      }
    };

    std::vector<MeshFile::Face> front, boundary;
    std::map<std::pair<unsigned int, unsigned int>, MeshFile::Boundary> rim;
    for (const MeshFile::Face &face : file.boundary)
      if (covers(face)) {
        front.push_back(face);
      } else {
        boundary.push_back(face);
        for_each_edge(face, [&](const auto &edge) { rim[edge] = face.boundary; });
      }
    for (const MeshFile::Face &face : front) {
      const auto [a, b, c, d] = corners_of(face);
      const unsigned int material = given.value_or(file.materials[face.cell]), A = next(a), B = next(b),
                         C = next(c), D = n_corners == 4 ? next(d) : no_vertex, first = file.n_cells();
      if (n_corners == 4) {
        add_cell({a, b, c, d, A, B, C, D}, material);
      } else {
        add_cell({a, b, c, A}, material);
        add_cell({b, c, A, B}, material);
        add_cell({c, A, B, C}, material);
      }
      const auto add_face = [&](const Vertices &vertices, const MeshFile::Boundary kind) {
        const auto holds = [&](const unsigned int cell) {
          const unsigned int *own = &file.cells[std::size_t(cell) * file.vertices_per_cell];
          return std::all_of(vertices.begin(), vertices.begin() + n_corners, [&](const unsigned int v) {
            return std::count(own, own + file.vertices_per_cell, v) > 0;
          });
        };
        unsigned int cell = first;
        while (!holds(cell))
          ++cell;
        boundary.push_back({sorted(vertices), cell, kind});
      };
      add_face({A, B, C, D}, face.boundary);
      for_each_edge(face, [&](const auto &edge) {
        const auto found = rim.find(edge);
        if (found == rim.end())
          return;
        const auto [low, high] = edge;
        add_face({low, high, next(low), n_corners == 4 ? next(high) : no_vertex}, found->second);
        if (n_corners == 3)
          add_face({high, next(low), next(high), no_vertex}, found->second);
      });
    }
    file.boundary = std::move(boundary);
    (far ? file.highest : file.lowest)[axis] = coordinate;
  }

  MeshFile &file;
  unsigned int axis;
  bool far;
  unsigned int n_corners; ///< Of a face.
};

} // namespace

MeshFile widen(MeshFile file, const Padding &padding, const double cell_size,
               const unsigned int base_material) {
  std::vector<Extrusion> walls;
  for (unsigned int side = 0; side < 5; ++side)
    walls.emplace_back(file, side / 2, side % 2 == 1);
  std::array<bool, 5> is_found{};
  bool is_box = true;
  for (const MeshFile::Face &face : file.boundary)
    if (const auto wall =
            std::find_if(walls.begin(), walls.end(), [&](const Extrusion &own) { return own.covers(face); });
        wall != walls.end())
      is_found[wall - walls.begin()] = true;
    else if (face.boundary != MeshFile::Boundary::surface)
      is_box = false;
  for (unsigned int side = 0; side < 5; ++side)
    if (padding[side / 2] > 0 && !(is_box && is_found[side]))
      throw InputError(
          "Ground/Absorbing layers: they need a mesh with a level base and four vertical sides along "
          "the axes. Give it that shape, or set the parameter to false.");

  for (unsigned int side = 0; side < 5; ++side)
    if (padding[side / 2] > 0)
      walls[side].sweep(padding[side / 2], cell_size,
                        side == 4 ? std::optional(base_material) : std::nullopt);
  std::sort(file.boundary.begin(), file.boundary.end(),
            [](const MeshFile::Face &a, const MeshFile::Face &b) { return a.vertices < b.vertices; });
  return file;
}

} // namespace jiban
