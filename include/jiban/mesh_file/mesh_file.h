#pragma once

#include <jiban/base/error.h>

#include <array>
#include <filesystem>
#include <string>
#include <vector>

namespace jiban {

/// A checked, conforming mesh of straight-sided tetrahedra or hexahedra.
struct MeshFile {
  unsigned int vertices_per_cell = 0; ///< 4 or 8.

  /// In the file's coordinates. Only the corners that cells use.
  std::vector<std::array<double, 3>> vertices;

  /// The vertices of cell after cell. Tetrahedra are positively oriented. Hexahedra have deal.II's
  /// lexicographic order, and positive Jacobians at all corners.
  std::vector<unsigned int> cells;

  /// By cell: an index into the names that the reader was given.
  std::vector<unsigned int> materials;

  enum class Boundary { surface, base, side };

  struct Face {
    std::array<unsigned int, 4> vertices; ///< Ascending. A triangle's last is ~0u.
    unsigned int cell;
    Boundary boundary;
    unsigned int group = 0; ///< Into `surface_names`.
  };

  /// All outer faces, sorted by their `vertices`.
  std::vector<Face> boundary;

  /// Only from read_named_mesh_file(): the physical groups. The first surface has no name, and holds the
  /// rest.
  std::vector<std::string> volume_names = {}, surface_names = {};

  /// The corners of the bounding box.
  std::array<double, 3> lowest{}, highest{};

  std::size_t n_cells() const { return materials.size(); }
  double volume(std::size_t cell) const;
};

/// Reads a Gmsh mesh as doc/gmsh.md describes, or throws InputError. The names are those of the layer table,
/// with the half-space last.
MeshFile read_mesh_file(const std::filesystem::path &file, const std::vector<std::string> &material_names,
                        Warnings &warnings);

/// The same for a body of any kind, whose materials and boundaries are the file's physical groups.
MeshFile read_named_mesh_file(const std::filesystem::path &file, Warnings &warnings);

} // namespace jiban
