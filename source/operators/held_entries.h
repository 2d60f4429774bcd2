#pragma once

#include <jiban/operators/space.h>

/// Single entries that are held at zero, where a Space holds only whole nodes.
namespace jiban {

/// By local entry, ghosts included.
using HeldEntries = std::vector<bool>;

/// The marked components of the nodes on some boundaries. All ranks call it.
HeldEntries find_held_entries(const Space &space,
                              const std::map<dealii::types::boundary_id, std::array<bool, 3>> &boundaries);

/// The operator with zeros in those rows and columns.
template <typename Number>
std::unique_ptr<Operator<Number>> with_held_entries(std::unique_ptr<Operator<Number>> matrix,
                                                    HeldEntries held);

std::unique_ptr<Transfer> with_held_entries(std::unique_ptr<Transfer> transfer, const HeldEntries &fine,
                                            const HeldEntries &coarse);

} // namespace jiban
