#pragma once

#include <jiban/operators/space.h>

namespace jiban {

/// The share of a coarse node in an owned fine one.
struct Share {
  unsigned int fine, coarse;
  float weight;
};

/// Calls `visit(cell, i, node)` once for each owned node that is not constrained.
void for_each_free_node(const Space &space,
                        const std::function<void(unsigned int, unsigned int, unsigned int)> &visit);

/// Appends those of a fine node at a point of a coarse cell. The coarse nodes have their global numbers.
void add_shares(unsigned int node, const Space &coarse, const Space::Cell &cell, const dealii::Point<3> &unit,
                std::vector<Share> &shares);

/// From such shares. All ranks call it.
std::unique_ptr<Transfer> make_point_transfer(const Space &fine, const Space &coarse,
                                              std::vector<Share> shares);

/// Between hexahedra: of another continuity or degree on one mesh, or of one degree on the next coarser mesh.
std::unique_ptr<Transfer> make_nested_transfer(const Space &fine, const Space &coarse);

/// To any space from hexahedra that contain its cells, each on the rank of that cell.
std::unique_ptr<Transfer> make_background_transfer(const Space &fine, const Space &coarse);

} // namespace jiban
