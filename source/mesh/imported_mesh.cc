#include "mesh/imported_mesh.h"

#include "mesh/distribution.h"

#include <jiban/base/text.h>
#include <jiban/mesh/named_mesh.h>
#include <jiban/parallel/collective.h>

#include <deal.II/distributed/tria.h>
#include <deal.II/grid/grid_tools.h>

#include <boost/algorithm/string/join.hpp>

namespace jiban {

namespace {

unsigned int index_of(const std::string &name, const std::vector<std::string> &names, const char *kind) {
  for (const bool is_exact : {true, false})
    for (unsigned int k = 0; k < names.size(); ++k)
      if (!name.empty() && (is_exact ? names[k] == name : normalize_name(names[k]) == normalize_name(name)))
        return k;
  const std::vector<std::string> named(names.begin() + (names[0].empty() ? 1 : 0), names.end());
  throw InputError(concat("The mesh has no physical ", kind, " '", name, "'. It has ",
                          named.empty() ? "none" : boost::join(named, ", "), "."));
}

} // namespace

std::unique_ptr<dealii::Triangulation<3>>
make_imported_mesh(const MeshFile &file, const std::array<Position, 2> &bounds,
                   const std::function<dealii::types::boundary_id(const MeshFile::Face &)> &id_of,
                   const CellCost &cost, MPI_Comm communicator) {
  const auto boundary_id = [&](std::array<unsigned int, 4> vertices) {
    std::sort(vertices.begin(), vertices.end());
    return id_of(
        *std::partition_point(file.boundary.begin(), file.boundary.end(),
                              [&](const MeshFile::Face &other) { return other.vertices < vertices; }));
  };
  if (file.vertices_per_cell == 4) {
    const auto stream = [&](const CellVisitor &visit) {
      for (std::size_t cell = 0; cell < file.n_cells(); ++cell) {
        Tetrahedron tetrahedron{{}, {}, file.materials[cell]};
        for (unsigned int v = 0; v < 4; ++v) {
          tetrahedron.vertices[v] = file.cells[4 * cell + v];
          tetrahedron.positions[v] = file.vertices[file.cells[4 * cell + v]];
        }
        visit(tetrahedron);
      }
    };
    return distribute(
        stream, bounds,
        [&](const auto &, const auto &ids) {
          return boundary_id({unsigned(ids[0]), unsigned(ids[1]), unsigned(ids[2]), ~0U});
        },
        cost, communicator);
  }

  std::vector<dealii::Point<3>> vertices(file.vertices.size());
  std::transform(file.vertices.begin(), file.vertices.end(), vertices.begin(), point);
  std::vector<dealii::CellData<3>> cells(file.n_cells());
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    std::copy_n(&file.cells[8 * cell], 8, cells[cell].vertices.begin());
    cells[cell].material_id = file.materials[cell];
  }
  dealii::GridTools::consistently_order_cells(cells);

  auto mesh = std::make_unique<dealii::parallel::distributed::Triangulation<3>>(communicator);
  mesh->create_triangulation(vertices, cells, {});
  for (const auto &face : mesh->active_face_iterators())
    if (face->at_boundary())
      face->set_boundary_id(boundary_id(
          {face->vertex_index(0), face->vertex_index(1), face->vertex_index(2), face->vertex_index(3)}));
  return mesh;
}

NamedMesh::NamedMesh(const std::filesystem::path &file, MPI_Comm communicator) {
  MeshFile content;
  collectively(communicator, [&] { content = read_named_mesh_file(file, warnings); });
  element = content.vertices_per_cell == 4 ? Element::tetrahedron : Element::hexahedron;
  volumes = content.volume_names;
  surfaces = content.surface_names;
  cells = make_imported_mesh(
      content, {content.lowest, content.highest}, [](const MeshFile::Face &face) { return face.group; }, {},
      communicator);
}

dealii::types::material_id NamedMesh::material(const std::string &name) const {
  return index_of(name, volumes, "volume");
}

dealii::types::boundary_id NamedMesh::boundary(const std::string &name) const {
  return index_of(name, surfaces, "surface");
}

} // namespace jiban
