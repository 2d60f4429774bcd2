#pragma once

#include <jiban/operators/body.h>

/// Sum factorisation with deal.II's MatrixFree, behind the interfaces that know no element.
namespace jiban::hexahedral {

/// The layout that MatrixFree gives the vectors of a space, which needs no layout of its own yet.
Partitioner make_partitioner(const Space &space);

/// On continuous elements.
template <typename Number>
std::unique_ptr<Operator<Number>> make_operator(const Space &space, const Law &law, const CellSet &cells);

/// On those or on discontinuous ones. The kernel must outlive it.
template <typename Number>
std::unique_ptr<Operator<Number>> make_operator(const Space &space, const Kernel &kernel);

std::unique_ptr<MaterialPoints> make_material_points(const Space &space, const Law &law,
                                                     const std::vector<bool> &selected);

} // namespace jiban::hexahedral
