#pragma once

#include "algorithms/conjugate_gradient.h"
#include "parallel/vector_operations.h"

#include <jiban/solvers/solver.h>

namespace jiban {

/// When a CG stops. Whatever reduction it is asked for, it keeps to the range given here.
struct IterationLimits {
  unsigned int iterations = 10000;
  double tightest = 0;
  double loosest = 1;

  double clamp(const double reduction) const { return std::clamp(reduction, tightest, loosest); }
};

/// CG under any solver. It is flexible if that is not linear.
template <typename Number>
class ConjugateGradient : public Solver<Number>, private PlainCg<Vector<Number>> {
public:
  ConjugateGradient(const Operator<Number> &matrix, std::shared_ptr<Solver<Number>> preconditioner,
                    const IterationLimits &limits = {})
      : matrix(matrix), preconditioner(std::move(preconditioner)), limits(limits) {}

  void set_weights(const Weights &weights) override {
    current_weights = weights;
    preconditioner->set_weights(weights);
  }

  unsigned int solve(Vector<Number> &x, const Vector<Number> &b, const double reduction) override {
    return this->iterate(x, b, limits.clamp(reduction), limits.iterations);
  }

  bool is_linear() const override { return false; }
  std::vector<LevelReport> levels() const override { return preconditioner->levels(); }

  std::string description() const override {
    return (is_flexible() ? "flexible CG(" : "CG(") + preconditioner->description() + ")";
  }

private:
  unsigned int precondition(Vector<Number> &z, const Vector<Number> &r, const double reduction) override {
    return preconditioner->solve(z, r, reduction);
  }

  void add_product(Vector<Number> &dst, const Vector<Number> &src) override {
    matrix.add_product(current_weights, dst, src);
  }

  bool is_flexible() const override { return !preconditioner->is_linear(); }

  const Operator<Number> &matrix;
  std::shared_ptr<Solver<Number>> preconditioner;
  IterationLimits limits;
  Weights current_weights;
};

} // namespace jiban
