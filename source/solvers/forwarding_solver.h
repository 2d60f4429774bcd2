#pragma once

#include <jiban/solvers/solver.h>

namespace jiban {

/// A solver that leaves the work to another.
class ForwardingSolver : public Solver<double> {
public:
  virtual Solver<double> &target() const = 0;

  unsigned int solve(Vector<double> &x, const Vector<double> &b, const double reduction) override {
    return target().solve(x, b, reduction);
  }

  bool is_linear() const override { return target().is_linear(); }
  std::string description() const override { return target().description(); }
  std::vector<LevelReport> levels() const override { return target().levels(); }
};

} // namespace jiban
