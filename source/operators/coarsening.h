#pragma once

#include <jiban/base/law.h>
#include <jiban/operators/space.h>

/// The coarser meshes of a multigrid on hexahedra. All ranks make all calls.
namespace jiban {

/// How often all cells can be coarsened before one holds two materials. A cycle with such a cell overshoots
/// by as much as their contrast.
unsigned int count_coarsenings(const dealii::Triangulation<3> &mesh);

/// A mesh of hexahedra, and then what is left each time that all cells are coarsened.
std::vector<std::shared_ptr<const dealii::Triangulation<3>>>
coarsen_repeatedly(const dealii::Triangulation<3> &mesh);

/// Between continuous elements of one degree on two such meshes, however the ranks share each.
std::unique_ptr<Transfer> make_mesh_transfer(const Space &fine, const Space &coarse);

/// The averages of the materials of a space's cells, on those of the next coarser mesh. A support stands for
/// a fixed face, so it weakens with the square of the cells' size as their stiffness does.
std::vector<CellMaterial> coarsen_materials(const Space &fine, const Space &coarse,
                                            const std::vector<CellMaterial> &materials);

/// The numbers of a material that add up over a volume, and the way back from their sums over one.
using MaterialAmounts = std::array<double, 8>;
MaterialAmounts amounts_of(const CellMaterial &material, double volume);
CellMaterial material_of(const MaterialAmounts &amounts, double volume);
void accumulate(MaterialAmounts &sum, const MaterialAmounts &more);

} // namespace jiban
