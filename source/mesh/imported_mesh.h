#pragma once

#include "mesh/cell_stream.h"

#include <jiban/mesh/mesh_plan.h>

namespace jiban {

inline dealii::Point<3> point(const Position &p) {
  return {p[0], p[1], p[2]};
}

/// Distributes the cells of a file, whose vertices lie within the bounds.
std::unique_ptr<dealii::Triangulation<3>>
make_imported_mesh(const MeshFile &file, const std::array<Position, 2> &bounds,
                   const std::function<dealii::types::boundary_id(const MeshFile::Face &)> &id_of,
                   const CellCost &cost, MPI_Comm communicator);

} // namespace jiban
