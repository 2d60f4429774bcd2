#pragma once

#include <jiban/operators/wide_lanes.h>

#include <deal.II/matrix_free/fe_evaluation.h>

/// All that differs between the versions of deal.II.
namespace jiban {

/// Whether an evaluator keeps the derivatives along one axis together, rather than those at one point.
constexpr bool gradients_are_by_axis = !DEAL_II_VERSION_GTE(9, 6, 0);

/// What the evaluators of all degrees derive from.
template <int n_components, typename Number>
#if DEAL_II_VERSION_GTE(9, 6, 0)
using EvaluationAccess = dealii::FEEvaluationBase<3, n_components, Number, false, Wide<Number>>;
#else
using EvaluationAccess = dealii::FEEvaluationAccess<3, n_components, Number, false, Wide<Number>>;
#endif

} // namespace jiban
