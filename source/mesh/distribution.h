#pragma once

#include "base/morton.h"
#include "mesh/cell_stream.h"

#include <jiban/mesh/ground_mesh.h>

#include <deal.II/grid/tria_description.h>

#include <unordered_map>

namespace jiban {

/// The id of a face on the boundary, which also comes as the ids of its vertices.
using BoundaryRule = std::function<dealii::types::boundary_id(const dealii::Triangulation<3>::face_iterator &,
                                                              const std::array<std::uint64_t, 3> &)>;

/// Collects the tetrahedra of one rank: first its own, and then those of other ranks.
class LocalTetrahedra {
public:
  explicit LocalTetrahedra(MPI_Comm communicator);

  /// Whether a tetrahedron shares a vertex with one of the rank's own.
  bool touches(const Tetrahedron &cell) const;

  void add(const Tetrahedron &cell, unsigned int id, unsigned int owner);

  std::unique_ptr<dealii::Triangulation<3>> make_mesh(const BoundaryRule &boundary_of);

private:
  unsigned int rank;
  dealii::TriangulationDescription::Description<3, 3> description;
  std::unordered_map<std::uint64_t, unsigned int> vertex_numbers;
  std::vector<std::uint64_t> vertex_ids;
  std::size_t n_own_vertices = 0;
};

/// Gives each rank an equally costly stretch of a space-filling curve through the cells, which lie in
/// `bounds`. The ranks take turns to keep cells of one pass over the stream, and all further work is on a
/// rank's share. A cell's id is its place in the stream.
std::unique_ptr<dealii::Triangulation<3>> distribute(const CellStream &stream,
                                                     const std::array<Position, 2> &bounds,
                                                     const BoundaryRule &boundary_of, const CellCost &cost,
                                                     MPI_Comm communicator);

} // namespace jiban
