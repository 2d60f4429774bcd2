#pragma once

#include <jiban/base/text.h>
#include <jiban/mesh_file/mesh_file.h>

#include <cmath>
#include <map>
#include <set>

namespace jiban::mesh_file {

using Point = std::array<double, 3>;
using FaceVertices = std::array<unsigned int, 4>;

constexpr unsigned int no_vertex = ~0U;

inline Point operator-(const Point &a, const Point &b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

inline Point cross(const Point &a, const Point &b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

inline double dot(const Point &a, const Point &b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline double norm(const Point &a) {
  return std::sqrt(dot(a, a));
}

/// sum += factor * term
inline void add(Point &sum, double factor, const Point &term) {
  for (unsigned int d = 0; d < 3; ++d)
    sum[d] += factor * term[d];
}

/// "(x, y, z)" to the millimetre, also in map coordinates.
std::string to_text(const Point &point);

/// A mesh while it is being checked, with what messages need.
struct Draft {
  std::string file;
  const std::vector<std::string> &material_names;
  Warnings &warnings;
  MeshFile mesh;
  std::vector<std::size_t> numbers;                  ///< By cell: the file's element number.
  std::map<FaceVertices, MeshFile::Boundary> tagged; ///< By ascending vertices.

  bool is_ground = true;
  std::map<FaceVertices, std::set<unsigned int>> groups =
      {}; ///< Takes the place of `tagged` in any other body.

  /// "element 12 near (x, y, z)"
  std::string element(std::size_t cell) const;

  template <typename... Pieces>
  [[noreturn]] void refuse(const Pieces &...pieces) const {
    throw InputError(concat(file, ": ", pieces...));
  }

  template <typename... Pieces>
  void warn(const Pieces &...pieces) const {
    warnings.push_back(concat(file, ": ", pieces...));
  }
};

/// Turns mirrored cells round, refuses flat and tangled ones, and warns about slivers.
void orient_cells(Draft &draft);

/// Finds and classifies the outer faces of oriented cells, and checks that the cells fit together.
void find_boundary(Draft &draft);

/// Refuses the mesh if a cell holds one of the points, which lie just outside the faces of `mesh.boundary`.
void check_outside(const Draft &draft, const std::vector<Point> &points);

} // namespace jiban::mesh_file
