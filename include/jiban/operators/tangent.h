#pragma once

#include <jiban/operators/operator.h>
#include <jiban/parallel/restriction.h>

namespace jiban {

/// How something with unknowns of its own, such as a building on the ground, resists the increment of a time
/// step: its Schur complement R^T S R on the nodes of a body. That is not linear in the weights, and may
/// couple distant nodes, so it is no Operator.
///
/// Explicit steps carry the mass R^T matrix({1, 0, 0}) R along with the body's. While Step::is_explicit, the
/// part's response must therefore leave out the inertia of that mass.
struct Tangent {
  const Restriction &restriction; ///< R.

  /// S for a step with these weights. It is symmetric and positive semi-definite.
  std::function<Triplets(const Weights &)> matrix;

  /// For explicit steps: the rows come in groups of this many, and the mass couples none to another.
  unsigned int rows_per_body = 1;
};

} // namespace jiban
