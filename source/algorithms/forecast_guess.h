#pragma once

#include "algorithms/error_forecast.h"
#include "algorithms/first_guess.h"

#include <memory>

namespace jiban {

/// Adams-Bashforth, corrected by an ErrorForecast.
template <typename V>
class ForecastGuess : public AdamsBashforth<V> {
public:
  using Base = AdamsBashforth<V>;

  /// If it `is_optional`, the forecast rests while it does not pay. The system must outlive it.
  ForecastGuess(StepSystem<V> &system, const V &layout, std::unique_ptr<ErrorForecast> forecast,
                const bool is_optional)
      : Base(layout), system(system), is_optional(is_optional), forecast(std::move(forecast)) {
    allocate_like(layout, plain);
  }

  void forget() override {
    Base::forget();
    rest_until(0);
  }

  void guess(V &increment, const BasicState<V> &start, const Step &step,
             const typename Base::Measure &imbalance) override {
    Base::guess(increment, start, step, imbalance);
    start_frame = start.frame;
    if (n_steps < first_to_learn)
      return;
    const auto extrapolate = Base::formula(step.scheme.step_size());
    for (unsigned int c = 0; c < 3; ++c)
      drive[c] = step.frame[c].displacement - start.frame[c].displacement -
                 extrapolate(start.frame[c].velocity, earlier_frames[0][c].velocity,
                             earlier_frames[1][c].velocity, earlier_frames[2][c].velocity);
    assign(plain, 1, increment);
    weights = step.scheme.weights();
    forecast->correct(increment.begin(), drive);
    if (!is_optional || (n_steps + 1) % steps_per_check != 0)
      return;

    const double before = imbalance(plain), after = imbalance(increment);
    if (before > 0 && after > 0)
      advantage = (advantage + std::log(before / after)) / 2;
    if (!(after <= before))
      assign(increment, 1, plain);
    if (advantage < least_advantage)
      rest_until(n_steps + 1 + steps_of_rest);
  }

  void remember(BasicState<V> &start, const V &increment) override {
    if (n_steps >= std::max(first_to_learn, 3U)) {
      V &error = plain, &force = start.acceleration;
      combine(error, increment, -1, plain);
      set_zero(force);
      system.add_product(weights, force, error);
      forecast->learn(error.begin(), force.begin(), drive);
    }
    earlier_frames = {start_frame, earlier_frames[0], earlier_frames[1]};
    Base::remember(start, increment);
  }

private:
  using Base::n_steps;

  /// Comparing the two guesses costs about a tenth of a step.
  static constexpr unsigned int steps_per_check = 16;

  /// The forecast costs about as much as two iterations, which lower the residual by a third. Where it gains
  /// less, it rests for a while.
  static constexpr double least_advantage = 0.4, fresh_advantage = 1;
  static constexpr unsigned int steps_of_rest = 12 * steps_per_check;

  void rest_until(const unsigned int step) {
    forecast->forget();
    first_to_learn = step;
    advantage = fresh_advantage;
  }

  StepSystem<V> &system;
  bool is_optional;
  std::unique_ptr<ErrorForecast> forecast;
  V plain; ///< The guess before the forecast.
  Weights weights;
  FrameMotion start_frame; ///< Of the step that was guessed last.
  std::array<FrameMotion, 3> earlier_frames;
  ErrorForecast::Drive drive{};
  unsigned int first_to_learn = 0;

  /// The logarithm of a ratio of residuals, averaged over the last checks.
  double advantage = fresh_advantage;
};

/// `make_forecast()` gives the loops of the vectors' machine.
template <typename V, typename MakeForecast>
std::unique_ptr<FirstGuess<V>> make_first_guess(StepSystem<V> &system, const V &layout,
                                                const Predictor predictor, const std::size_t n_unknowns,
                                                const MakeForecast &make_forecast) {
  // The forecast magnifies rounding up to the tolerance, so that nearly equal runs differ by that much. A
  // small model has no time to gain in return.
  constexpr std::size_t fewest_to_forecast = 10000;
  if (predictor == Predictor::none)
    return std::make_unique<FirstGuess<V>>();
  if (predictor == Predictor::data_driven ||
      (predictor == Predictor::automatic && n_unknowns >= fewest_to_forecast))
    return std::make_unique<ForecastGuess<V>>(system, layout, make_forecast(),
                                              predictor == Predictor::automatic);
  return std::make_unique<AdamsBashforth<V>>(layout);
}

} // namespace jiban
