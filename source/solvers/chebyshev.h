#pragma once

#include "algorithms/chebyshev.h"
#include "solvers/block_jacobi.h"

namespace jiban {

/// A ChebyshevPolynomial under block Jacobi, as a smoother or a rough solver.
class Chebyshev : public Solver<float> {
public:
  /// The reduction is that of the polynomial, whatever solve() is asked for.
  Chebyshev(const Operator<float> &matrix, double reduction);

  void set_weights(const Weights &weights) override;
  unsigned int solve(Vector<float> &x, const Vector<float> &b, double reduction) override;
  bool is_linear() const override { return true; }
  std::string description() const override;

  /// Of the preconditioned operator, as far as Lanczos' method has found it.
  double condition_number() const { return polynomial.condition_number(); }

  /// From now on it works with these owned nodes held at zero.
  void leave_out(const std::vector<unsigned int> &nodes);

private:
  void choose_polynomial();

  const Operator<float> &matrix;
  BlockJacobi<float> jacobi;
  double wanted_reduction;
  Weights current_weights;
  ChebyshevPolynomial polynomial;
  Vector<float> residual, step;
};

} // namespace jiban
