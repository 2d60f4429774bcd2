#include "solvers/mixed_precision.h"

#include "algorithms/additive_cycle.h"
#include "base/float_mode.h"

namespace jiban {

SinglePrecision::SinglePrecision(const Hierarchy &hierarchy, const SolverSettings &settings)
    : builder(hierarchy, settings), load(builder.level(0)->partitioner()), solution(load) {}

void SinglePrecision::set_weights(const Weights &weights) {
  // A cut step soon returns to the first weights, and the next cut to the last others.
  const std::array key = {weights.mass, weights.damping, weights.stiffness};
  latest = !prepared[0].solver || keys[0] == key ? 0 : 1;
  if (prepared[latest].solver && keys[latest] == key)
    return;
  prepared[latest].solver.reset();
  CycleBuilder::Result result = builder.build(weights);
  result.solver->set_weights(weights);
  prepared[latest] = std::move(result);
  keys[latest] = key;
}

unsigned int SinglePrecision::solve(Vector<double> &x, const Vector<double> &b, const double reduction) {
  [[maybe_unused]] const FloatMode mode = FloatMode::without_denormals();
  const double size = norm(b);
  if (size == 0) {
    set_zero(x);
    return 0;
  }
  assign(load, 1 / size, b);
  const unsigned int iterations =
      inner().solver->solve(solution, load, additive_cycle::overshoot * reduction);
  assign(x, size, solution);
  return iterations;
}

} // namespace jiban
