// The parser of Gmsh's formats, and the checks on what it reads.

#include "fuzz/targets.h"
#include "mesh_file/gmsh_reader.h"

#include <map>
#include <sstream>

namespace jiban::fuzz {
namespace {

std::vector<std::string> materials() {
  return {"soil", "rock"};
}

void check_mesh(const MeshFile &mesh) {
  require(mesh.n_cells() > 0 && mesh.cells.size() == mesh.n_cells() * mesh.vertices_per_cell,
          "a mesh has whole cells");
  for (const unsigned int vertex : mesh.cells)
    require(all_finite(mesh.vertices.at(vertex)), "vertices are finite");
  for (std::size_t cell = 0; cell < mesh.n_cells(); ++cell)
    require(mesh.volume(cell) > 0 && std::isnormal(static_cast<float>(mesh.volume(cell))) &&
                mesh.materials[cell] < materials().size(),
            "a cell has a volume and a material");
  for (const MeshFile::Face &face : mesh.boundary)
    require(face.cell < mesh.n_cells() && face.vertices[2] < mesh.vertices.size(),
            "a face belongs to a cell");
}

} // namespace

void read_gmsh(const std::string &bytes) {
  Warnings warnings;
  check_mesh(read_mesh_file(as_file("mesh.msh", bytes), materials(), warnings));
}

/// The checks alone, which few damaged files reach. A line is `node NUMBER X Y Z`, or a shape, a group and
/// nodes.
void read_mesh_cells(const std::string &bytes) {
  // The dimension, Gmsh's type, the corners and the nodes.
  static const std::map<std::string, std::array<int, 4>> shapes = {
      {"triangle", {2, 2, 3, 3}},   {"quadrangle", {2, 3, 4, 4}}, {"tetrahedron", {3, 4, 4, 4}},
      {"hexahedron", {3, 5, 8, 8}}, {"prism", {3, 6, 6, 6}},      {"tetrahedron10", {3, 11, 4, 10}}};
  mesh_file::GmshContent content;
  std::istringstream lines(bytes);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string kind, group;
    if (words >> kind && kind == "node") {
      words >> content.node_numbers.emplace_back();
      for (int d = 0; d < 3; ++d)
        words >> content.coordinates.emplace_back();
    } else if (shapes.count(kind) > 0) {
      const auto [dimension, type, n_corners, n_nodes] = shapes.at(kind);
      words >> group;
      std::vector<std::size_t> nodes(n_nodes);
      for (std::size_t &node : nodes)
        words >> node;
      content.blocks.push_back(
          {dimension, type, n_corners, kind, {group}, {content.blocks.size() + 1}, nodes});
    }
  }
  Warnings warnings;
  check_mesh(mesh_file::checked_mesh("mesh", std::move(content), materials(), warnings));
}

} // namespace jiban::fuzz
