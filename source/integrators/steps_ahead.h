#pragma once

#include "algorithms/first_guess.h"
#include "integrators/step_engine.h"
#include "solvers/lockstep.h"

namespace jiban {

/// Time-parallel steps, as a decorator of a step's system and of its first guess.
///
/// The three steps after the present one are iterated along with it, so that each starts close to its answer.
/// They only ever give guesses. No part sees them: the parts' forces are extrapolated in time, so the soil's
/// history changes only with the step that is accepted.
class StepsAhead : public StepSystem<Vector<double>>, public FirstGuess<Vector<double>> {
public:
  using V = Vector<double>;

  /// The solver is that of the system. All must outlive this object.
  StepsAhead(StepSystem<V> &system, FirstGuess<V> &usual, Solver<double> &solver,
             const NodalMasses<V> &masses);

  void add_product(const Weights &weights, V &dst, const V &src) override {
    system.add_product(weights, dst, src);
  }
  bool add_loads(const Step &next, V &load) override;
  bool responds() const override { return system.responds(); }
  void add_response(const V &displacement, V &force) override;
  void set_weights(const Weights &weights) override { system.set_weights(weights); }
  unsigned int solve(V &x, const V &b, double reduction) override;

  void forget() override;
  void guess(V &increment, const State &from, const Step &next, const Measure &imbalance) override;
  void remember(State &from, const V &increment) override;

  StepEngine::FrameHistory frame_history; ///< Without it, the frame's acceleration is extrapolated.

private:
  static constexpr unsigned int n_ahead = 3;

  void find_residuals();
  FrameMotion frame_after(unsigned int n_further) const;

  StepSystem<V> &system;
  FirstGuess<V> &usual;
  Solver<double> &solver;
  const NodalMasses<V> &masses;
  Lockstep lockstep;

  /// Of the present step.
  const State *start = nullptr;
  Step step;
  const V *present_increment = nullptr;
  V loads, response;

  unsigned int n_steps = 0; ///< Committed, of this size.

  /// A step ahead is known by its acceleration, which hardly changes when those before it do.
  std::array<V, n_ahead + 1> accelerations; ///< From the present step on.
  std::array<V, n_ahead> residuals, corrections;
  std::array<V, 2> forces; ///< Loads and response in the last two steps.
  State state;
};

} // namespace jiban
