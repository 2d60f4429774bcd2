#include "integrators/steps_ahead.h"

namespace jiban {

StepsAhead::StepsAhead(StepSystem<V> &system, FirstGuess<V> &usual, Solver<double> &solver,
                       const NodalMasses<V> &masses)
    : system(system), usual(usual), solver(solver), masses(masses) {
  allocate_like(masses.values, loads, response, forces[0], forces[1], accelerations[n_ahead],
                state.displacement, state.velocity, state.acceleration, state.lagged);
  for (unsigned int k = 0; k < n_ahead; ++k)
    allocate_like(loads, accelerations[k], residuals[k], corrections[k]);
}

bool StepsAhead::add_loads(const Step &next, V &load) {
  set_zero(loads);
  if (!system.add_loads(next, loads))
    return false;
  add(load, 1, loads);
  return true;
}

void StepsAhead::add_response(const V &displacement, V &force) {
  set_zero(response);
  system.add_response(displacement, response);
  add(force, 1, response);
}

void StepsAhead::forget() {
  usual.forget();
  n_steps = 0;
}

void StepsAhead::guess(V &increment, const State &from, const Step &next, const Measure &imbalance) {
  start = &from;
  step = next;
  present_increment = &increment;
  usual.guess(increment, from, next, imbalance);
  if (n_steps == 0) {
    for (V &acceleration : accelerations)
      assign(acceleration, 1, from.acceleration);
    return;
  }
  move_state(
      state, from,
      [scheme = step.scheme, a = accelerations[0].begin()](const Kinematics &motion, const std::size_t i) {
        return scheme.advance_to({0, motion.velocity, motion.acceleration, motion.lagged}, a[i]);
      });
  if (const double of_usual = imbalance(increment); imbalance(state.displacement) < of_usual)
    assign(increment, 1, state.displacement);
}

FrameMotion StepsAhead::frame_after(const unsigned int n_further) const {
  FrameMotion frame;
  for (unsigned int c = 0; c < 3; ++c)
    frame[c].acceleration =
        frame_history
            ? frame_history(step.end_time + n_further * step.scheme.step_size())[c]
            : (1 + n_further) * step.frame[c].acceleration - n_further * start->frame[c].acceleration;
  return frame;
}

void StepsAhead::find_residuals() {
  advance_state(state, *start, step.scheme, *present_increment);
  for (unsigned int k = 1; k <= n_ahead; ++k) {
    move_state(
        state, state,
        [scheme = step.scheme, a = accelerations[k].begin()](const Kinematics &motion, const std::size_t i) {
          return scheme.advance_to(motion, a[i]);
        });
    V &residual = residuals[k - 1];
    masses.set_inertia(residual, frame_after(k));
    // A parabola through the parts' forces now and in the last two steps, as far as there were such.
    const double slope = n_steps > 0 ? k : 0, bend = n_steps > 1 ? k * (k + 1) / 2. : 0;
    for_each_entry(residual, [slope, bend, r = residual.begin(), f = loads.begin(), g = response.begin(),
                              last = forces[0].begin(), before = forces[1].begin()](const std::size_t i) {
      const double now = f[i] + g[i];
      r[i] += now + slope * (now - last[i]) + bend * (now - 2 * last[i] + before[i]);
    });
    subtract_own_forces(system, residual, state.displacement, state.velocity, state.acceleration);
  }
}

unsigned int StepsAhead::solve(V &x, const V &b, const double reduction) {
  find_residuals();
  Vectors<double> solutions = {&x};
  ConstVectors<double> right_sides = {&b};
  for (unsigned int k = 0; k < n_ahead; ++k) {
    solutions.push_back(&corrections[k]);
    right_sides.push_back(&residuals[k]);
  }
  const unsigned int iterations = lockstep.solve(solver, solutions, right_sides, reduction);
  for (unsigned int k = 0; k < n_ahead; ++k)
    add(accelerations[k + 1], step.scheme.weights().mass, corrections[k]);
  return iterations;
}

void StepsAhead::remember(State &from, const V &increment) {
  usual.remember(from, increment);
  forces[1].swap(forces[0]);
  combine(forces[0], loads, 1, response);
  for (unsigned int k = 0; k < n_ahead; ++k)
    accelerations[k].swap(accelerations[k + 1]);
  assign(accelerations[n_ahead], 1, accelerations[n_ahead - 1]);
  ++n_steps;
}

} // namespace jiban
