#pragma once

#include "operators/stretched_points.h"

/// The kernels for tetrahedra, behind the interfaces that know no element.
namespace jiban::tetrahedral {

template <typename Number>
std::unique_ptr<Operator<Number>> make_operator(const Space &space, const Law &law, const CellSet &cells);

std::unique_ptr<StretchedPoints> make_material_points(const Space &space, const Law &law,
                                                      const std::vector<bool> &selected,
                                                      const CellSet &cells);

/// The two spaces share their mesh and their constraints.
std::unique_ptr<Transfer> make_transfer(const Space &quadratic, const Space &linear);

} // namespace jiban::tetrahedral
