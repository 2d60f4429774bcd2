#pragma once

#include <jiban/operators/operator.h>

namespace jiban {

/// Vectors of one layout that are worked on together.
template <typename Number>
using Vectors = std::vector<Vector<Number> *>;
template <typename Number>
using ConstVectors = std::vector<const Vector<Number> *>;

/// Operator::add_product() for each pair of vectors. Quadratic tetrahedra take four at once in single
/// precision.
template <typename Number>
void add_products(const Operator<Number> &matrix, const Weights &weights, const Vectors<Number> &dst,
                  const ConstVectors<Number> &src);

} // namespace jiban
