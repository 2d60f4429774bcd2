#pragma once

#include "operators/several_vectors.h"
#include "solvers/jacobi_cg.h"

#include <deque>

namespace jiban {

/// Solves several systems with one matrix. If the solver is a JacobiCg at heart, they share its products.
class Lockstep {
public:
  /// Solves the first system as Solver::solve() does, and spends about as much on each of the others. Returns
  /// the first one's iterations.
  unsigned int solve(Solver<double> &solver, const Vectors<double> &x, const ConstVectors<double> &b,
                     double reduction);

private:
  template <typename Number>
  struct Lane {
    Vector<Number> load, solution;
    JacobiLoops<Number> loops;
  };

  template <typename Number>
  static unsigned int iterate(JacobiCg<Number> &solver, std::deque<Lane<Number>> &lanes,
                              const Vectors<double> &x, const ConstVectors<double> &b, double reduction);

  std::deque<Lane<float>> float_lanes;
  std::deque<Lane<double>> double_lanes;
};

} // namespace jiban
