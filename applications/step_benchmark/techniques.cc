#include "parts.h"

#include <jiban/study/summary.h>

#include <boost/format.hpp>

#include <deque>

namespace jiban {

namespace {

using boost::format;

SolverSettings multigrid(const bool selective, const bool fp21 = false) {
  return {Method::multigrid, Cycle::automatic, CoarseSolver::automatic, {}, selective, fp21};
}

template <typename Number>
double time_product(const Operator<Number> &matrix, const Weights &weights) {
  Vector<Number> src(matrix.partitioner()), dst(src);
  src = 1;
  constexpr unsigned int rounds = 100;
  const Stopwatch clock;
  for (unsigned int round = 0; round < rounds; ++round)
    matrix.add_product(weights, dst, src);
  return clock.elapsed() / rounds;
}

void print_profile(std::ostream &log, const Subject &subject, const Solver<double> &solver,
                   const Cost &cost) {
  const Weights weights = generalized_alpha(subject.site.time_step, 1).weights();
  const double products = cost.iterations * time_product(*subject.body.make_level(0), weights);
  log << "The automatic step: " << solver.description() << '\n';
  for (const LevelReport &level : solver.levels())
    log << format("    %-24s %8d unknowns, %s\n") % level.matrix % level.unknowns % level.smoother;
  for (const auto &[name, seconds] :
       {std::pair{"fine products in float, timed apart", products},
        {"CG's vectors, block Jacobi, transfers", cost.in_solver - cost.on_coarse_levels - products},
        {"coarse level", cost.on_coarse_levels},
        {"soil, damping and sides", cost.in_parts},
        {"products in double, predictor, vectors", cost.seconds - cost.in_solver - cost.in_parts}})
    log << format("  %-40s %3.0f %%\n") % name % (100 * seconds / cost.seconds);
}

} // namespace

void compare_techniques(const Trial &trial, const bool with_amg) {
  struct Row {
    const char *name;
    SolverSettings solver;
    Predictor predictor;
    bool time_parallel = false;
  };
  const Predictor plain = Predictor::adams_bashforth, learnt = Predictor::data_driven;
  std::vector<Row> rows = {{"block jacobi, Adams-Bashforth", {Method::block_jacobi}, plain},
                           {"+ multigrid in single precision", multigrid(false), plain},
                           {"+ selective", multigrid(true), plain},
                           {"+ data driven", multigrid(true), learnt},
                           {"+ FP21 vectors", multigrid(true, true), learnt},
                           {"+ time parallel", multigrid(true, true), learnt, true},
                           {"automatic", {}, Predictor::automatic}};
  if (with_amg)
    rows.insert(rows.begin(), {"amg, no predictor", {Method::amg}, Predictor::none});

  const Subject subject(trial.settings, trial.parameters, trial.window, trial.invocation.communicator);
  std::deque<Runner> runners;
  for (const Row &row : rows) {
    runners.emplace_back(subject, row.predictor, row.time_parallel).lead_in();
    runners.back().add_solver(row.solver);
  }
  std::vector<Cost> costs(rows.size());
  for (unsigned int step = 0; step < trial.window.n_steps; ++step)
    for (std::size_t k = 0; k < rows.size(); ++k) {
      runners[k].try_step(1, costs[k]);
      runners[k].commit(costs[k]);
    }

  std::ostream &log = trial.invocation.log;
  const double unknowns = subject.body.space().dof_handler().n_dofs();
  const std::size_t baseline = with_amg ? 1 : 0;
  log << format(
             "%.0f unknowns, steps of %g s, Vp dt / h up to %.3g\n  %-32s %12s %10s %9s %17s %14s %10s\n") %
             unknowns % subject.site.time_step % subject.courant_number() % "" % "equilibrium" %
             "iterations" % "ms a step" % "over block jacobi" % "M DoF-steps/s" % "difference";
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const Cost &cost = costs[k];
    log << format("  %-32s %12.1f %10.1f %9.0f %17.2f %14.2f %10.1e\n") % rows[k].name %
               (cost.equilibrium_iterations / cost.steps) % (cost.iterations / cost.steps) %
               (1e3 * cost.seconds / cost.steps) % (costs[baseline].seconds / cost.seconds) %
               (1e-6 * unknowns * cost.steps / cost.seconds) % runners[k].difference(runners[baseline]);
  }
  print_profile(log, subject, runners.back().solver(1), costs.back());
}

void compare_time_steps(const Trial &trial, const std::vector<double> &time_steps) {
  const std::vector<std::pair<std::string, SolverSettings>> choices = {
      {"block jacobi", {Method::block_jacobi}},
      {"inner cg", {Method::inner_cg}},
      {"multigrid, multiplicative", {Method::multigrid, Cycle::multiplicative}},
      {"multigrid, coarse cg", {Method::multigrid, Cycle::automatic, CoarseSolver::cg}},
      {"multigrid, selective", multigrid(true)},
      {"multigrid, FP21", multigrid(false, true)},
      {"multigrid", multigrid(false)}};
  const std::array<const char *, 2> predictors = {"Adams-Bashforth", "data driven"};

  std::ostream &log = trial.invocation.log;
  log << format("%9s %10s %23s %26s  %s\n") % "step (s)" % "Vp dt / h" % "iterations: A-B, data" %
             "ms: automatic, best manual" % "which";
  for (const double time_step : time_steps) {
    SiteSettings settings = trial.settings;
    settings.time_step = time_step;
    const Subject subject(settings, trial.parameters, trial.window, trial.invocation.communicator);
    Runner automatic(subject, Predictor::automatic);
    std::array<Runner, 2> manual = {Runner(subject, Predictor::adams_bashforth),
                                    Runner(subject, Predictor::data_driven)};
    automatic.lead_in();
    const std::array<Cost, 2> leads = {manual[0].lead_in(), manual[1].lead_in()};
    for (Runner &runner : manual)
      for (const auto &choice : choices)
        runner.add_solver(choice.second);

    // All manual solvers of a predictor try the same step, and each pays for the one commit.
    Cost own;
    std::array<Cost, 2> commits;
    std::vector<Cost> tries(2 * choices.size());
    for (unsigned int step = 0; step < trial.window.n_steps; ++step)
      for (std::size_t p = 0; p < 2; ++p) {
        for (std::size_t k = 0; k < choices.size(); ++k)
          manual[p].try_step(1 + k, tries[2 * k + p]);
        manual[p].commit(commits[p]);
        if (p == 0) {
          automatic.try_step(0, own);
          automatic.commit(own);
        }
      }
    const auto seconds = [&](const std::size_t k) { return tries[k].seconds + commits[k % 2].seconds; };
    std::size_t best = 0;
    for (std::size_t k = 0; k < tries.size(); ++k)
      best = seconds(k) < seconds(best) ? k : best;
    log << format("%9g %10.3g %16.1f %6.1f %19.1f %6.1f  %s, %s") % time_step % subject.courant_number() %
               (leads[0].iterations / leads[0].steps) % (leads[1].iterations / leads[1].steps) %
               (1e3 * own.seconds / own.steps) % (1e3 * seconds(best) / own.steps) % choices[best / 2].first %
               predictors[best % 2]
        << std::endl;
  }
}

} // namespace jiban
