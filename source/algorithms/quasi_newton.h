#pragma once

#include "algorithms/step_system.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace jiban {

struct IterationCounts {
  std::size_t equilibrium_iterations = 0, solver_iterations = 0;
};

/// Solves A x = load + response(u + x) for the increment x of a step.
///
/// A is the constant linear operator, so the solver is set up once. A response that only softens makes the
/// step the minimum of a convex potential. The limited-memory BFGS method (Nocedal 1980) learns the
/// softening, with the inverse of A as its initial inverse Hessian and without a line search.
template <typename V>
class QuasiNewton {
public:
  struct Problem {
    Weights weights;
    const V &load, &start; ///< The second is u.
    V &end;                ///< Work space for u + x.
    double smallest_load;  ///< Lesser loads are balanced as tightly as this one, and no more.
  };

  /// The tolerance is relative to the residual of a zero increment.
  QuasiNewton(StepSystem<V> &system, const V &layout, const double tolerance,
              const unsigned int iteration_limit)
      : system(system), tolerance(tolerance), iteration_limit(iteration_limit) {
    assert(tolerance > 0);
    allocate_like(layout, residual, response, previous_response, committed_response);
  }

  /// Takes the memory of the secants now, rather than as they are needed.
  void reserve() {
    for (Secant &secant : secants)
      allocate_like(residual, secant.step, secant.change);
  }

  /// Forgets all steps.
  void reset() {
    set_zero(committed_response);
    largest_load = first_nonlinearity = 0;
  }

  /// Finds the residual at an increment, and returns its norm.
  double update_residual(const Problem &problem, const V &increment) {
    double change = 0;
    if (system.responds()) {
      previous_response.swap(response);
      set_zero(response);
      combine(problem.end, problem.start, 1, increment);
      system.add_response(problem.end, response);
      const double *const f = problem.load.begin(), *const g = response.begin(),
                          *const old = previous_response.begin();
      double *const r = residual.begin();
      change = sum_own_entries(residual, [=] JIBAN_KERNEL(const std::size_t i) {
        const double force = g[i], difference = force - old[i];
        r[i] = f[i] + force;
        return difference * difference;
      });
    } else {
      assign(residual, 1, problem.load);
    }
    system.add_product(-problem.weights, residual, increment);
    const double *const r = residual.begin();
    const double square =
        sum_own_entries(residual, [=] JIBAN_KERNEL(const std::size_t i) { return r[i] * r[i]; });
    const std::array<double, 2> sums = sum_over_ranks(std::array<double, 2>{square, change}, residual);
    response_change = std::sqrt(sums[1]);
    return std::sqrt(sums[0]);
  }

  /// `increment` comes in as a guess. Tells whether the tolerance was met.
  bool solve(const Problem &problem, V &increment, IterationCounts &counts) {
    const double *const f = problem.load.begin(), *const g = committed_response.begin();
    latest_load = std::sqrt(sum_entries(
        residual, [=] JIBAN_KERNEL(const std::size_t i) { return (f[i] + g[i]) * (f[i] + g[i]); }));
    if (finite = std::isfinite(latest_load); !finite)
      return false;
    // When the motion has died away, rounding in the locked-in stresses outweighs the load.
    const double goal = tolerance * std::max({latest_load, 1e-4 * largest_load, problem.smallest_load});
    double size = update_residual(problem, increment);
    if (size > latest_load) {
      set_zero(increment);
      size = update_residual(problem, increment);
    }

    n_secants = 0;
    double nonlinearity = first_nonlinearity;
    for (unsigned int iteration = 0; !(size <= goal); ++iteration) {
      if (finite = std::isfinite(size); iteration == iteration_limit || !finite)
        return false;
      ++counts.equilibrium_iterations;

      // The forcing term of an inexact Newton method: the change of the response would undo a closer solve.
      constexpr double loosest_solve = 0.2;
      counts.solver_iterations +=
          find_correction(std::max(0.95 * goal / size, std::min(nonlinearity, loosest_solve)));
      Secant &secant = secants[n_secants];
      add(increment, 1, secant.step);

      secant.change.swap(residual);
      const double previous_size = std::exchange(size, update_residual(problem, increment));
      // A response whose tangent the solver knows leaves no residual.
      nonlinearity = std::min(size, response_change) / previous_size;
      first_nonlinearity = iteration == 0 ? nonlinearity : first_nonlinearity;
      if (!(size <= goal))
        complete_secant();
    }
    return true;
  }

  /// Makes the last solve the start of the next step.
  void commit() {
    if (system.responds())
      committed_response.swap(response);
    else
      set_zero(committed_response);
    largest_load = std::max(largest_load, latest_load);
  }

  /// Whether the forces of the last solve were finite.
  bool stayed_finite() const { return finite; }

  /// Turns the residual that the first spare secant holds into its change, and keeps that secant.
  void complete_secant() {
    Secant &secant = secants[n_secants];
    const double *const r = residual.begin(), *const s = secant.step.begin();
    double *const y = secant.change.begin();
    secant.product = sum_entries(residual, [=] JIBAN_KERNEL(const std::size_t i) {
      const double change = y[i] - r[i];
      y[i] = change;
      return s[i] * change;
    });
    if (!(secant.product > 0) || ++n_secants <= secants_kept)
      return;
    // Swapping spares the copies that moving deal.II's vectors would make.
    for (unsigned int k = 0; k < secants_kept; ++k) {
      secants[k].step.swap(secants[k + 1].step);
      secants[k].change.swap(secants[k + 1].change);
      secants[k].product = secants[k + 1].product;
    }
    --n_secants;
  }

  /// These two are all that it carries from one step to the next.
  V committed_response;
  double largest_load = 0;

private:
  static constexpr unsigned int secants_kept = 3;

  struct Secant {
    V step, change; ///< A correction, and by how much it lowered the residual.
    double product = 0;
  };

  /// The two-loop recursion. It leaves the next correction in the `step` of the first spare secant.
  unsigned int find_correction(const double reduction) {
    V &correction = secants[n_secants].step, &scratch = secants[n_secants].change;
    if (correction.size() == 0)
      allocate_like(residual, correction, scratch);

    std::array<double, secants_kept> factors{};
    const V *rest = &residual;
    for (unsigned int k = n_secants; k-- > 0; rest = &scratch) {
      factors[k] = dot(secants[k].step, *rest) / secants[k].product;
      combine(scratch, *rest, -factors[k], secants[k].change);
    }
    const unsigned int iterations = system.solve(correction, *rest, reduction);
    for (unsigned int k = 0; k < n_secants; ++k)
      add(correction, factors[k] - dot(secants[k].change, correction) / secants[k].product, secants[k].step);
    return iterations;
  }

  StepSystem<V> &system;
  double tolerance;
  unsigned int iteration_limit;

  V residual, response, previous_response;
  std::array<Secant, secants_kept + 1> secants; ///< The oldest first.
  unsigned int n_secants = 0;
  bool finite = true;

  double latest_load = 0;
  double response_change = 0;    ///< Between the last two increments.
  double first_nonlinearity = 0; ///< That change over the residual, in the last step's first correction.
};

} // namespace jiban
