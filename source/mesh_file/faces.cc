#include "base/text_names.h"
#include "mesh_file/draft.h"

#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>
#include <optional>
#include <tuple>

namespace jiban::mesh_file {
namespace {

using Boundary = MeshFile::Boundary;

// A plane may be off by this slope, as coordinates are often rounded.
constexpr double slope_tolerance = 1e-4;

// The triangles on a curved vertical wall lean. This is the sine of 20 degrees.
constexpr double lean_of_curved_walls = 0.34;

// Volumes touch if the gap between them is below this part of a face's width.
constexpr double gap_tolerance = 1e-4;

/// A face as one of its cells sees it.
struct CellFace {
  FaceVertices vertices; ///< Ascending.
  unsigned int cell;
  unsigned char number;
  bool turns_up; ///< The sense in which the cell goes round the face. The cell behind has the other.
};

/// The vertices of a face, anticlockwise from outside.
FaceVertices ring(const MeshFile &mesh, std::size_t cell, unsigned int face) {
  constexpr unsigned int triangles[4][3] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
  constexpr unsigned int quadrilaterals[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                                 {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
  const unsigned int *const v = &mesh.cells[mesh.vertices_per_cell * cell];
  if (mesh.vertices_per_cell == 4)
    return {v[triangles[face][0]], v[triangles[face][1]], v[triangles[face][2]], no_vertex};
  const auto &q = quadrilaterals[face];
  return {v[q[0]], v[q[1]], v[q[2]], v[q[3]]};
}

std::vector<CellFace> sorted_faces(const MeshFile &mesh) {
  const unsigned int n_faces = mesh.vertices_per_cell == 4 ? 4 : 6, n = n_faces == 4 ? 3 : 4;
  std::vector<CellFace> faces;
  faces.reserve(n_faces * mesh.n_cells());
  for (unsigned int cell = 0; cell < mesh.n_cells(); ++cell)
    for (unsigned int face = 0; face < n_faces; ++face) {
      FaceVertices vertices = ring(mesh, cell, face);
      const auto first = std::min_element(vertices.begin(), vertices.end()) - vertices.begin();
      const bool turns_up = vertices[(first + 1) % n] < vertices[(first + n - 1) % n];
      std::sort(vertices.begin(), vertices.end());
      faces.push_back({vertices, cell, static_cast<unsigned char>(face), turns_up});
    }
  std::sort(faces.begin(), faces.end(), [](const CellFace &a, const CellFace &b) {
    return std::tie(a.vertices, a.cell) < std::tie(b.vertices, b.cell);
  });
  return faces;
}

struct FaceShape {
  Point centre{};
  Point normal{}; ///< Outward, of unit length.
  double area = 0, top = 0;

  FaceShape(const MeshFile &mesh, const CellFace &face) {
    const FaceVertices v = ring(mesh, face.cell, face.number);
    const unsigned int n = v[3] == no_vertex ? 3 : 4;
    const std::vector<Point> &x = mesh.vertices;
    top = mesh.lowest[2];
    for (unsigned int i = 0; i < n; ++i) {
      add(centre, 1. / n, x[v[i]]);
      top = std::max(top, x[v[i]][2]);
    }
    const Point twice_area = cross(x[v[2]] - x[v[0]], x[v[3 % n]] - x[v[1]]);
    area = norm(twice_area) / 2;
    add(normal, 0.5 / area, twice_area);
  }

  /// Adds the areas of the face's shadows along the three axes.
  void add_shadows(Point &sum) const {
    add(sum, area, {std::abs(normal[0]), std::abs(normal[1]), std::abs(normal[2])});
  }
};

/// Checks the two or more cells that have the same face.
void check_neighbours(const Draft &draft, const CellFace *begin, const CellFace *end) {
  const MeshFile &mesh = draft.mesh;
  const auto vertices = [&](std::size_t cell) { return mesh.cells.data() + mesh.vertices_per_cell * cell; };
  for (const CellFace *a = begin; a != end && a != begin + 2; ++a)
    for (const CellFace *b = a + 1; b != end; ++b) {
      if (!std::is_permutation(vertices(a->cell), vertices(a->cell + 1), vertices(b->cell)))
        continue;
      const unsigned int first = mesh.materials[a->cell], second = mesh.materials[b->cell];
      if (first != second)
        draft.refuse(draft.element(a->cell), " is in two physical volumes, ",
                     excerpt(draft.material_names[first]), " and ", excerpt(draft.material_names[second]),
                     ". Put each volume into one.");
      draft.refuse(draft.element(a->cell), " is repeated as element ", draft.numbers[b->cell],
                   ". Remove one of them.");
    }
  if (end - begin > 2)
    draft.refuse(draft.element(begin->cell), " shares one face with both element ",
                 draft.numbers[begin[1].cell], " and element ", draft.numbers[begin[2].cell],
                 ", so cells overlap. Cut the volumes with BooleanFragments before meshing.");
  if (begin[0].turns_up == begin[1].turns_up)
    draft.refuse(draft.element(begin[0].cell), " overlaps its neighbour, ", draft.element(begin[1].cell),
                 ": one of them is inverted. Mesh that place again.");
}

/// Tells the kind of the outer faces that have no tag.
class FaceSorter {
public:
  explicit FaceSorter(const MeshFile &mesh) : mesh_(mesh) {
    for (const double x : {-1, 0, 1})
      for (const double y : {-1, 0, 1})
        outermost_.push_back(*std::max_element(mesh.vertices.begin(), mesh.vertices.end(),
                                               [&](const Point &a, const Point &b) {
                                                 return dot(a - b, {x, y, 0}) < 0;
                                               }));
  }

  Boundary sort(const FaceShape &shape) {
    if (shape.top - mesh_.lowest[2] <= slope_tolerance * std::sqrt(shape.area))
      return Boundary::base;
    const double lean = std::abs(shape.normal[2]);
    if (lean > lean_of_curved_walls) {
      Point &lowest = shape.normal[2] < 0 ? lowest_ceiling_ : lowest_floor_;
      lowest = shape.centre[2] < lowest[2] ? shape.centre : lowest;
      return Boundary::surface;
    }
    const bool is_vertical = lean <= slope_tolerance;
    const double margin =
        0.01 * norm(mesh_.highest - mesh_.lowest) + (is_vertical ? 0 : std::sqrt(shape.area));
    if (std::none_of(outermost_.begin(), outermost_.end(), [&](const Point &point) {
          return dot(point - shape.centre, {shape.normal[0], shape.normal[1], 0}) > margin;
        }))
      return Boundary::side;
    (is_vertical ? inner_wall_ : inner_cliff_) = shape.centre;
    return is_vertical ? Boundary::side : Boundary::surface;
  }

  /// About faces that look at a part of the model, as the walls of a pit or tunnel do.
  void warn(const Draft &draft, const bool has_base) const {
    // The ceiling of a cavity has a floor under it.
    if (has_base && lowest_ceiling_[2] < lowest_floor_[2])
      draft.warn("the underside at ", to_text(lowest_ceiling_),
                 " is above the lowest plane, and so counts as free surface: no input motion enters there. "
                 "Make the underside level, or put it into a physical surface named 'base'. If it is the "
                 "terrain, the mesh is upside down: z must point up.");
    if (inner_wall_)
      draft.warn("the vertical face at ", to_text(*inner_wall_),
                 " counts as a side of the model, but lies within its outline. Put the walls of "
                 "pits, tunnels and buildings into a physical surface named 'surface'; or name it "
                 "'side' to confirm.");
    if (inner_cliff_)
      draft.warn("the steep face at ", to_text(*inner_cliff_),
                 " counts as free surface, as it lies within the model's outline. Put it into a physical "
                 "surface named 'surface' to confirm, or into one named 'side'.");
  }

private:
  const MeshFile &mesh_;
  std::vector<Point> outermost_;
  std::optional<Point> inner_wall_, inner_cliff_;
  Point lowest_ceiling_{0, 0, HUGE_VAL}, lowest_floor_{0, 0, HUGE_VAL};
};

/// The arguments are the shadows of the interfaces between materials, and of the base and the free surface.
bool looks_y_up(const MeshFile &mesh, const Point &interfaces, const Point &base_and_surface) {
  if (base_and_surface[1] > base_and_surface[0] + base_and_surface[2])
    return true;
  if (norm(interfaces) > 0)
    return interfaces[1] > 4 * (interfaces[0] + interfaces[2]);
  // A column or a slab with a square plan in x and z.
  const Point size = mesh.highest - mesh.lowest;
  return std::abs(size[0] - size[2]) < 0.01 * size[0] && (size[1] > 3 * size[0] || 3 * size[1] < size[0]);
}

/// Judges from the base and the free surface whether z points down.
class Uprightness {
public:
  void add(const FaceShape &shape, const Boundary boundary, const unsigned int material) {
    if (boundary == Boundary::side)
      return;
    const double shadow = shape.area * std::abs(shape.normal[2]);
    Facing &facing = shape.normal[2] > 0 ? up_ : down_;
    facing.area += shadow;
    facing.rows += shadow * material;
    facing.base_area += boundary == Boundary::base ? shadow : 0;
  }

  void check(const Draft &draft) const {
    constexpr const char *remedy =
        "If z is a depth, mirror the mesh, as with 'Dilate {{0, 0, 0}, {1, 1, -1}}'.";
    if (up_.base_area > 0.5 * up_.area)
      draft.refuse("the mesh is upside down: its physical surface 'base' faces up, and z must point up. ",
                   remedy);
    // The layer table lists the layers from the surface down.
    if (up_.rows * down_.area > (down_.rows + 0.25 * down_.area) * up_.area)
      draft.warn(
          "the mesh looks upside down: z is taken as up, but the layers at its top come later in the layer "
          "table than those at its bottom. ",
          remedy, " If not, list the layers from the surface down.");
  }

private:
  /// Sums over the shadows of the faces that look one way.
  struct Facing {
    double area = 0, rows = 0, base_area = 0;
  };

  Facing up_, down_;
};

} // namespace

void find_boundary(Draft &draft) {
  MeshFile &mesh = draft.mesh;
  const std::vector<CellFace> faces = sorted_faces(mesh);
  boost::disjoint_sets_with_storage<> pieces(mesh.n_cells()); // Of cells that share faces.
  std::vector<Point> outside;
  FaceSorter sorter(mesh);
  Uprightness uprightness;
  Point interfaces{}, base_and_surface{};
  bool has_base = false;

  const CellFace *const end = faces.data() + faces.size();
  for (const CellFace *face = faces.data(), *next = nullptr; face != end; face = next) {
    next = std::find_if(face, end, [&](const CellFace &other) { return other.vertices != face->vertices; });
    if (next - face > 1) {
      check_neighbours(draft, face, next);
      pieces.union_set(face[0].cell, face[1].cell);
      if (mesh.materials[face[0].cell] != mesh.materials[face[1].cell])
        FaceShape(mesh, *face).add_shadows(interfaces);
      continue;
    }

    const FaceShape shape(mesh, *face);
    const auto tag = draft.tagged.find(face->vertices);
    const Boundary boundary = tag != draft.tagged.end() ? tag->second : sorter.sort(shape);
    mesh.boundary.push_back({face->vertices, face->cell, boundary});
    uprightness.add(shape, boundary, mesh.materials[face->cell]);
    has_base = has_base || boundary == Boundary::base;
    if (boundary != Boundary::side)
      shape.add_shadows(base_and_surface);

    add(outside.emplace_back(shape.centre), gap_tolerance * std::sqrt(shape.area), shape.normal);
  }

  check_outside(draft, outside);
  for (unsigned int cell = 1; cell < mesh.n_cells(); ++cell)
    if (pieces.find_set(cell) != pieces.find_set(0U)) {
      draft.warn("the mesh is in pieces: no path through faces leads from ", draft.element(0), " to ",
                 draft.element(cell), ". Check for a gap between volumes.");
      break;
    }
  if (!draft.is_ground)
    return;
  uprightness.check(draft);
  sorter.warn(draft, has_base);
  if (!has_base)
    draft.warn("the mesh has no base, so no input motion can enter from below. Make its underside "
               "horizontal, or put it into a physical surface named 'base'.");
  if (looks_y_up(mesh, interfaces, base_and_surface))
    draft.warn("the mesh looks as if y were up, but z is taken as up. If so, rotate it about the x axis.");
}

} // namespace jiban::mesh_file
