#include "solvers/multigrid.h"

#include "algorithms/additive_cycle.h"
#include "parallel/vector_operations.h"

#include <boost/format.hpp>

#include <algorithm>

namespace jiban {

Multigrid::Multigrid(std::vector<Level> levels, const Scheme scheme)
    : list(std::move(levels)), work(list.size()), scheme(scheme) {
  for (unsigned int l = 0; l + 1 < list.size(); ++l) {
    work[l].coarse_load.reinit(list[l + 1].matrix->partitioner());
    work[l].coarse_solution.reinit(work[l].coarse_load);
    if (scheme != Scheme::additive) {
      work[l].residual.reinit(list[l].matrix->partitioner());
      work[l].correction.reinit(work[l].residual);
    }
  }
}

void Multigrid::set_weights(const Weights &weights) {
  current_weights = weights;
  for (Level &level : list)
    level.smoother->set_weights(weights);
}

unsigned int Multigrid::solve(Vector<float> &x, const Vector<float> &b, const double reduction) {
  const double start = MPI_Wtime();
  const unsigned int iterations = descend(0, x, b, reduction);
  work[0].seconds += MPI_Wtime() - start;
  return iterations;
}

unsigned int Multigrid::descend(const unsigned int level, Vector<float> &x, const Vector<float> &b,
                                const double reduction) {
  Solver<float> &smoother = *list[level].smoother;
  if (level + 1 == list.size())
    return smoother.solve(x, b, reduction);

  Vector<float> &residual = work[level].residual, &correction = work[level].correction;
  const auto update_residual = [&] {
    assign(residual, 1, b);
    list[level].matrix->add_product(-current_weights, residual, x);
  };

  if (scheme == Scheme::cascade)
    set_zero(x);
  else
    smoother.solve(x, b, reduction);
  if (scheme == Scheme::multiplicative)
    update_residual();
  find_correction(level, scheme == Scheme::multiplicative ? residual : b);
  list[level].transfer->prolongate_and_add(x, work[level].coarse_solution);
  if (scheme == Scheme::additive)
    return 1;

  update_residual();
  const unsigned int iterations = smoother.solve(correction, residual, reduction);
  add(x, 1, correction);
  return iterations;
}

void Multigrid::find_correction(const unsigned int level, const Vector<float> &residual) {
  Vector<float> &load = work[level].coarse_load, &solution = work[level].coarse_solution;
  list[level].transfer->restrict_to(load, residual);
  // Asked for no reduction, an iterative solver makes the least that it was set up to make.
  const double start = MPI_Wtime();
  descend(level + 1, solution, load, 1);
  work[level + 1].seconds += MPI_Wtime() - start;
  if (scheme == Scheme::additive)
    assign(solution, additive_cycle::coarse_weight, solution);
}

double Multigrid::find_coarse_part(const Vector<float> &residual) {
  find_correction(0, residual);
  return sum_own_entries(work[0].coarse_load,
                         [load = work[0].coarse_load.begin(), solution = work[0].coarse_solution.begin()](
                             const std::size_t i) { return load[i] * solution[i]; });
}

void Multigrid::add_coarse_part(Vector<float> &x) {
  list[0].transfer->prolongate_and_add(x, work[0].coarse_solution);
}

bool Multigrid::is_linear() const {
  return scheme != Scheme::cascade && std::all_of(list.begin(), list.end(), [](const Level &level) {
           return level.smoother->is_linear();
         });
}

std::string Multigrid::description() const {
  return (scheme == Scheme::additive  ? "additive cycle"
          : scheme == Scheme::cascade ? "cascade"
                                      : "V-cycle") +
         (" over " + std::to_string(list.size()) + (list.size() == 1 ? " level" : " levels"));
}

std::vector<LevelReport> Multigrid::levels() const {
  std::vector<LevelReport> reports;
  for (unsigned int l = 0; l < list.size(); ++l)
    reports.push_back({list[l].matrix->description(), list[l].smoother->description(),
                       list[l].matrix->partitioner()->size(),
                       work[l].seconds - (l + 1 < list.size() ? work[l + 1].seconds : 0)});
  return reports;
}

void print_levels(std::ostream &log, const std::vector<LevelReport> &levels) {
  if (!levels.empty())
    log << boost::format("%-32s %10s %9s  %s\n") % "Multigrid levels" % "unknowns" % "time (s)" %
               "smoother or solver";
  for (const LevelReport &level : levels)
    log << boost::format("  %-30s %10d %9.2f  %s\n") % level.matrix % level.unknowns % level.seconds %
               level.smoother;
}

} // namespace jiban
