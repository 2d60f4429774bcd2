#pragma once

#include <jiban/operators/own_kernel.h>

#include "operators/deal_ii_versions.h"

namespace jiban::hexahedral {

template <typename Number>
using MatrixFree = WideMatrixFree<Number>;

/// An FEEvaluation whose degree is chosen at run time.
///
/// Only the sum factorisation depends on the degree. It is compiled once for each, behind three virtual
/// functions; the work at the quadrature points is compiled once for all.
template <typename Number, int n_components>
class Evaluator {
public:
  using Access = EvaluationAccess<n_components, Number>;
  using Flags = dealii::EvaluationFlags::EvaluationFlags;

  static std::unique_ptr<Evaluator> make(const MatrixFree<Number> &data);

  virtual ~Evaluator() = default;
  virtual Access &access() = 0;
  virtual void reinit(unsigned int batch) = 0;
  virtual void evaluate(Flags flags) = 0;
  virtual void integrate(Flags flags) = 0;
};

} // namespace jiban::hexahedral
