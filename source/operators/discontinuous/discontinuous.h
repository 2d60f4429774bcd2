#pragma once

#include <jiban/operators/body.h>

/// Discontinuous hexahedra, in a loop over cells that takes each one's faces with it.
namespace jiban::discontinuous {

/// Only the sides of the cells in the set have their terms.
template <typename Number>
std::unique_ptr<Operator<Number>> make_operator(const Space &space, const Law &law, const CellSet &cells);

/// For a density in each of Space::cells(). It is exact in cells without constrained nodes.
InverseMass make_inverse_mass(const Space &space, const std::function<double(const Space::Cell &)> &density);

} // namespace jiban::discontinuous
