#pragma once

#include "algorithms/first_guess.h"
#include "algorithms/quasi_newton.h"

namespace jiban {

/// The steps of an implicit scheme in a frame that accelerates. Velocity and acceleration at the end of a
/// step are linear in its increment x, so equilibrium there reads
///
///     (m M + c C + K) x = loads + response(u + x) - M a_frame - (M a* + C v* + K u),
///
/// where m and c are the scheme's weights, and a* and v* the rates of a zero increment.
template <typename V>
class ImplicitStep {
public:
  using State = BasicState<V>;

  /// The first three must outlive it. It needs no other rank yet.
  ImplicitStep(StepSystem<V> &system, FirstGuess<V> &predictor, const NodalMasses<V> &masses,
               const double tolerance, const unsigned int iteration_limit)
      : equilibrium(system, masses.values, tolerance, iteration_limit), system(system), predictor(predictor),
        masses(masses) {
    allocate_like(masses.values, load, increment);
  }

  /// Puts the body at rest in the state's frame. No force acts yet, so whatever is free to move lags behind.
  void start(State &state) {
    masses.set_inertia(load, state.frame);
    const double *const f = load.begin(), *const m = masses.values.begin();
    move_state(state, state, [=] JIBAN_KERNEL(const Kinematics &, const std::size_t i) {
      const double acceleration = m[i] == 0 ? 0 : f[i] / m[i];
      return Kinematics{0, 0, acceleration, acceleration};
    });
    equilibrium.reset();
    predictor.forget();
  }

  /// Comes before the first step of each size.
  void prepare(const Scheme &scheme) {
    constexpr double smallest_acceleration = 1e-9;
    smallest_load = smallest_acceleration * norm(masses.values);
    system.set_weights(scheme.weights());
    predictor.forget();
  }

  /// Tells whether it found the equilibrium, and then sets the vectors of `end`.
  bool try_step(const Step &step, const State &start, State &end) {
    assert(step.scheme.step_size() > 0 && &start != &end);
    masses.set_inertia(load, step.frame);
    if (!system.add_loads(step, load))
      return false;
    const Scheme scheme = step.scheme;
    const double *const v0 = start.velocity.begin(), *const a0 = start.acceleration.begin(),
                        *const b0 = start.lagged.begin();
    double *const v = end.velocity.begin(), *const a = end.acceleration.begin();
    for_each_entry(load, [=] JIBAN_KERNEL(const std::size_t i) {
      const Kinematics still = scheme.advance({0, v0[i], a0[i], b0[i]}, 0);
      v[i] = still.velocity;
      a[i] = still.acceleration;
    });
    subtract_own_forces(system, load, start.displacement, end.velocity, end.acceleration);

    const typename QuasiNewton<V>::Problem problem{scheme.weights(), load, start.displacement,
                                                   end.displacement, smallest_load};
    predictor.guess(increment, start, step,
                    [&](const V &guess) { return equilibrium.update_residual(problem, guess); });
    if (!equilibrium.solve(problem, increment, counts))
      return false;
    advance_state(end, start, scheme, increment);
    return true;
  }

  /// Accepts the last step. Its end becomes `start`, and the vectors of `end` are spoilt.
  void commit(State &start, State &end) {
    predictor.remember(start, increment);
    equilibrium.commit();
    for (unsigned int k = 0; k < 4; ++k)
      vectors_of(start)[k]->swap(*vectors_of(end)[k]);
  }

  QuasiNewton<V> equilibrium;
  IterationCounts counts;

private:
  StepSystem<V> &system;
  FirstGuess<V> &predictor;
  const NodalMasses<V> &masses;
  V load, increment;
  double smallest_load = 0;
};

} // namespace jiban
