#pragma once

#include <jiban/mesh/layered_grid.h>

#include <deal.II/grid/tria.h>

#include <functional>
#include <memory>

namespace jiban {

/// The boundary ids of a mesh of the ground.
namespace boundary {
constexpr dealii::types::boundary_id surface = 0;
constexpr dealii::types::boundary_id base = 1;
constexpr dealii::types::boundary_id side = 2;
constexpr dealii::types::boundary_id seam = 3; ///< The ends of an axis along which nothing varies.
} // namespace boundary

/// The work of a cell, as a number of at least 1, from its layer and its least extent. The ranks get equal
/// sums of it. Empty if all cells cost the same.
using CellCost = std::function<double(unsigned int layer, double thickness)>;

/// A distributed mesh in which a cell's material id is its layer. Hexahedra are the grid's boxes, with
/// hanging nodes where they change size. Tetrahedra conform, have the same ids on any number of ranks, and
/// follow a space-filling curve.
std::unique_ptr<dealii::Triangulation<3>> make_mesh(const LayeredGrid &grid, Element element,
                                                    MPI_Comm communicator, const CellCost &cost = {});

/// The boxes that make_mesh() cuts into tetrahedra, each on the rank that those have without a cost.
std::unique_ptr<dealii::Triangulation<3>> make_background_mesh(const LayeredGrid &grid,
                                                               MPI_Comm communicator);

} // namespace jiban
