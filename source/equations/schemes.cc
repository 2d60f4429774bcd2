#include "algorithms/step_system.h"
#include "parallel/vector_operations.h"

#include <jiban/base/error.h>
#include <jiban/equations/schemes.h>

#include <numeric>

namespace jiban {

namespace {

/// Butcher's rows, each up to the diagonal. The last stage is the result.
std::vector<std::vector<double>> tableau_of(const RungeKutta scheme) {
  const double gamma = 1 - std::sqrt(0.5);
  switch (scheme) {
  case RungeKutta::backward_euler:
    return {{1}};
  case RungeKutta::sdirk2:
    return {{gamma}, {1 - gamma, gamma}};
  case RungeKutta::explicit_3:
    return {{0}, {1, 0}, {0.25, 0.25, 0}, {1. / 6, 1. / 6, 2. / 3, 0}};
  default:
    return {{0}, {0.5, 0}, {0, 0.5, 0}, {0, 0, 1, 0}, {1. / 6, 1. / 3, 1. / 3, 1. / 6, 0}};
  }
}

void check_step(const double step_size) {
  if (!(step_size > 0))
    throw InputError("A time step must be positive.");
}

/// Takes the time back if the work fails.
template <typename Work>
void within_step(Problem &problem, const Work &work) {
  const double start = problem.time();
  try {
    work(start);
  } catch (const RunError &) {
    problem.set_time(start);
    throw;
  }
}

} // namespace

// A stage solves S(U_i) = S(u) - h sum_j a_ij K(U_j) with S = M + C, so whatever S stores is conserved.
unsigned int advance(Problem &problem, Vector<double> &u, const double step_size, const RungeKutta scheme) {
  check_step(step_size);
  const std::vector<std::vector<double>> tableau = tableau_of(scheme);
  problem.set_time(problem.time(), 0);
  const Vector<double> stored = problem.product({1, 1, 0}, u);
  Vector<double> stage = u;
  std::vector<Vector<double>> forces;
  unsigned int iterations = 0;
  within_step(problem, [&](const double start) {
    for (const std::vector<double> &row : tableau) {
      const bool is_last = row.size() == tableau.size();
      problem.set_time(start + step_size * (is_last ? 1 : std::accumulate(row.begin(), row.end(), 0.)));
      Vector<double> load = stored;
      for (std::size_t j = 0; j < forces.size(); ++j)
        add(load, -step_size * row[j], forces[j]);
      if (row != std::vector<double>{0})
        iterations += problem.solve({1, 1, step_size * row.back()}, stage, load).iterations;
      if (!is_last)
        forces.push_back(problem.product({0, 0, 1}, stage));
    }
  });
  u = stage;
  problem.commit(u);
  return iterations;
}

SecondOrderSteps::SecondOrderSteps(Problem &problem, const Vector<double> &displacement,
                                   const Vector<double> &velocity, const double step_size,
                                   const std::optional<double> spectral_radius)
    : problem(problem), scheme(generalized_alpha(step_size, spectral_radius.value_or(1))),
      is_explicit(!spectral_radius), state{0, {}, displacement, velocity, {}, {}} {
  check_step(step_size);
  problem.set_time(problem.time(), 0);
  Vector<double> force = problem.product({0, 0, -1}, displacement);
  add(force, 1, problem.product({0, -1, 0}, velocity));
  problem.linearize({1, 0, 0}, displacement);
  state.lagged = state.acceleration = problem.solve_jacobian(force);
  // Central differences keep the displacement of the step before there.
  if (is_explicit) {
    combine(state.lagged, displacement, -step_size, velocity);
    add(state.lagged, step_size * step_size / 2, state.acceleration);
  }
}

unsigned int SecondOrderSteps::advance() {
  const double h = scheme.step_size();
  const Vector<double> &u = state.displacement;
  Vector<double> next = u, load;
  Weights weights = scheme.weights();
  if (is_explicit) {
    // M (u1 - 2 u0 + u-1) + h C (u1 - u-1) / 2 + h^2 K(u0) = 0.
    weights = {1, h / 2, 0};
    next.sadd(2, -1, state.lagged);
    load = problem.product({1, 0, 0}, next);
    add(load, 1, problem.product({0, h / 2, 0}, state.lagged));
    add(load, 1, problem.product({0, 0, -h * h}, u));
  } else {
    // The rates are those of a step that ends at zero, plus the weights times the displacement.
    BasicState<Vector<double>> at_zero = state;
    move_state(at_zero, state, [&](const Kinematics &motion, std::size_t) {
      return scheme.advance(motion, -motion.displacement);
    });
    load = problem.product({-1, 0, 0}, at_zero.acceleration);
    add(load, 1, problem.product({0, -1, 0}, at_zero.velocity));
    add(next, h, state.velocity);
  }
  unsigned int iterations = 0;
  within_step(problem, [&](const double start) {
    problem.set_time(start + h);
    iterations = problem.solve(weights, next, load).iterations;
  });
  move_state(state, state, [&, end = next.begin()](const Kinematics &motion, const std::size_t i) {
    const double change = end[i] - motion.displacement, before = motion.displacement - motion.lagged;
    return is_explicit ? Kinematics{end[i], (3 * change - before) / (2 * h), (change - before) / (h * h),
                                    motion.displacement}
                       : scheme.advance(motion, change);
  });
  problem.commit(state.displacement);
  return iterations;
}

} // namespace jiban
