#pragma once

#include "mesh/box_cutting.h"

#include <jiban/mesh/layered_grid.h>

#include <deal.II/distributed/tria.h>

namespace jiban {

using Forest = dealii::parallel::distributed::Triangulation<3>;

using BoxCost = std::function<double(const Box &)>;

/// The boxes of a grid: those of its rows, or those that are left when `is_split` has had its way. Only the
/// roots are known to all ranks. The ranks get equal sums of the cost, which is at least about 1 for a box.
std::unique_ptr<Forest> make_forest(const LayeredGrid &grid, const BoxCost &cost, MPI_Comm communicator,
                                    const std::function<bool(const Box &)> &is_split = {});

/// Where a cell of such a forest lies, however its vertices have moved since. It has no split edges.
Box box_of(const LayeredGrid &grid, const Forest::cell_iterator &cell);

/// The id of a face on the boundary of ground with a rectangular outline and a level base.
dealii::types::boundary_id boundary_of(const dealii::Triangulation<3>::face_iterator &face,
                                       const std::array<bool, 2> &uniform, double base);
dealii::types::boundary_id boundary_of(const dealii::Triangulation<3>::face_iterator &face,
                                       const LayeredGrid &grid);

/// A box that a rank owns, or that touches one of its own.
struct LocalBox {
  Box box;
  unsigned int owner;
  unsigned int first_cell; ///< The id of its first tetrahedron. It does not depend on the number of ranks.
};

/// The boxes that this rank needs to cut its tetrahedra.
std::vector<LocalBox> distribute_boxes(const LayeredGrid &grid, const BoxCost &cost, MPI_Comm communicator);

} // namespace jiban
