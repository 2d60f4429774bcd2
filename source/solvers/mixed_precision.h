#pragma once

#include "solvers/cycles.h"

namespace jiban {

/// The one place where the precision changes: a preconditioner in double that works in single.
class SinglePrecision : public Solver<double> {
public:
  SinglePrecision(const Hierarchy &hierarchy, const SolverSettings &settings);

  void set_weights(const Weights &weights) override;
  unsigned int solve(Vector<double> &x, const Vector<double> &b, double reduction) override;
  bool is_linear() const override { return false; }
  std::string description() const override { return "single-precision " + inner().solver->description(); }
  std::vector<LevelReport> levels() const override { return inner().solver->levels(); }

  /// For the latest weights.
  const CycleBuilder::Result &inner() const { return prepared[latest]; }

private:
  CycleBuilder builder;
  std::array<CycleBuilder::Result, 2> prepared{};
  std::array<std::array<double, 3>, 2> keys{}; ///< Their weights.
  std::size_t latest = 0;
  Vector<float> load, solution;
};

/// Flexible CG in double precision over that.
class MixedPrecision : public ConjugateGradient<double> {
public:
  MixedPrecision(const Operator<double> &matrix, const std::shared_ptr<SinglePrecision> &single)
      : ConjugateGradient(matrix, single, {200}), single(*single) {}

  unsigned int solve(Vector<double> &x, const Vector<double> &b, const double reduction) override {
    // The rough solves of an equilibrium iteration would end after one outer iteration that adds nothing.
    return reduction > single.inner().reach ? single.solve(x, b, reduction)
                                            : ConjugateGradient::solve(x, b, reduction);
  }

  SinglePrecision &single;
};

} // namespace jiban
