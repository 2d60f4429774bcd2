#include "solvers/lockstep.h"

#include "algorithms/additive_cycle.h"
#include "base/float_mode.h"
#include "solvers/forwarding_solver.h"
#include "solvers/mixed_precision.h"

namespace jiban {

template <typename Number>
unsigned int Lockstep::iterate(JacobiCg<Number> &solver, std::deque<Lane<Number>> &lanes,
                               const Vectors<double> &x, const ConstVectors<double> &b,
                               const double reduction) {
  [[maybe_unused]] const FloatMode mode = FloatMode::without_denormals();
  const double start_time = MPI_Wtime();
  const auto method = solver.method();
  std::vector<double> sizes;
  std::vector<CgIteration<JacobiLoops<Number>>> iterations;
  Vectors<Number> products;
  ConstVectors<Number> directions;
  for (std::size_t k = 0; k < x.size(); ++k) {
    if (k == lanes.size()) {
      lanes.emplace_back().load.reinit(method.matrix->partitioner());
      allocate_like(lanes[k].load, lanes[k].solution);
    }
    Lane<Number> &lane = lanes[k];
    sizes.push_back(norm(*b[k]));
    assign(lane.load, sizes[k] == 0 ? 0 : 1 / sizes[k], *b[k]);
    lane.loops.pose(method, lane.solution, lane.load);
    iterations.emplace_back(lane.loops, k == 0 ? solver.limits.clamp(reduction) : 0);
    products.push_back(&lane.loops.product);
    directions.push_back(&lane.loops.direction);
  }

  unsigned int count = 0;
  for (; count < solver.limits.iterations && iterations[0].find_direction(); ++count) {
    std::for_each(iterations.begin() + 1, iterations.end(), [](auto &cg) { cg.find_direction(); });
    add_products(*method.matrix, method.weights, products, directions);
    for (auto &cg : iterations)
      cg.find_step();
  }
  for (std::size_t k = 0; k < x.size(); ++k) {
    iterations[k].finish();
    assign(*x[k], sizes[k], lanes[k].solution);
  }
  solver.seconds += MPI_Wtime() - start_time;
  return count;
}

unsigned int Lockstep::solve(Solver<double> &solver, const Vectors<double> &x, const ConstVectors<double> &b,
                             const double reduction) {
  if (const auto *forwarding = dynamic_cast<ForwardingSolver *>(&solver))
    return solve(forwarding->target(), x, b, reduction);
  if (auto *cg = dynamic_cast<JacobiCg<double> *>(&solver))
    return iterate(*cg, double_lanes, x, b, reduction);
  if (const auto *mixed = dynamic_cast<MixedPrecision *>(&solver))
    if (auto *cg = dynamic_cast<JacobiCg<float> *>(mixed->single.inner().solver.get()))
      return iterate(*cg, float_lanes, x, b, additive_cycle::overshoot * reduction);
  for (std::size_t k = 1; k < x.size(); ++k)
    solver.solve(*x[k], *b[k], reduction);
  return solver.solve(*x[0], *b[0], reduction);
}

} // namespace jiban
