#include "benchmarks.h"
#include "solvers/conjugate_gradient.h"
#include "solvers/direct_solver.h"

#include <jiban/dynamics/ground.h>
#include <jiban/operators/fields.h>
#include <jiban/study/summary.h>

#include <boost/format.hpp>

namespace jiban {

namespace {

/// Soil on rock with absorbing sides, 60 x 64 x 20 m in cells of 2 m.
Ground benchmark_block() {
  const Profile profile{
      {{"soil", 10, 150, 700, 1700, 0.01, std::nullopt}, {"rock", 10, 700, 2100, 2100, 0.01, std::nullopt}},
      {"half-space", 0, 700, 2100, 2100, 0, std::nullopt}};
  return {profile,
          plan_mesh(LayeredGrid({60, 64}, {{10, 2}, {10, 2}}), {}),
          Sides::absorbing,
          false,
          {DampingModel::rayleigh}};
}

} // namespace

void benchmark_direct(const Invocation &invocation, const double time_step) {
  const Ground ground = benchmark_block();
  const auto mesh = ground.plan->make_mesh(invocation.communicator);
  const Body body(*mesh, ground.plan->discretization, ground.elastic_model());
  const Weights weights = generalized_alpha(time_step, 1).weights();
  const Vector<double> load = integrate_load(body.space(), [](const dealii::Point<3> &p) {
    return dealii::Point<3>(std::sin(p[1] + p[2]), std::cos(p[0] * p[2]), 1);
  });
  Vector<double> solution(load);

  invocation.log << "MUMPS on " << load.size() << " unknowns\n"
                 << boost::format("  %-10s %11s %8s %16s %12s %20s %10s\n") % "threshold" % "set-up (s)" %
                        "GFLOP" % "entries per DoF" % "memory (GB)" % "iterations to 1e-10" % "solve (s)";
  for (const double threshold : {0., 1e-12, 1e-9, 1e-6, 1e-3}) {
    auto factors = std::make_unique<DirectSolver<double>>(body.fine_operator(),
                                                          DirectSettings{threshold, false, false, {}});
    const DirectSolver<double> &mumps = *factors;
    ConjugateGradient<double> solver(body.fine_operator(), std::move(factors), {200});

    Stopwatch clock;
    solver.set_weights(weights);
    const double setup = clock.lap();
    const unsigned int iterations = solver.solve(solution, load, 1e-10);
    const FactorStatistics cost = mumps.statistics();
    invocation.log << boost::format("  %-10g %11.1f %8.0f %16.0f %12.2f %20d %10.2f") % threshold % setup %
                          (1e-9 * cost.operations) % (cost.entries / load.size()) % (1e-9 * cost.peak_bytes) %
                          iterations % clock.lap()
                   << std::endl;
  }
}

} // namespace jiban
