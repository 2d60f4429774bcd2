#include "integrators/forecast_guess.h"

#include "kernels/error_forecast.h"

namespace jiban {

namespace {

/// Comparing the two guesses costs about a tenth of a step.
constexpr unsigned int steps_per_check = 16;

/// The forecast costs about as much as two iterations, which lower the residual by a third. Where it gains
/// less, it rests for a while.
constexpr double least_advantage = 0.4, fresh_advantage = 1;
constexpr unsigned int steps_of_rest = 12 * steps_per_check;

/// The forecast magnifies rounding up to the tolerance, so that nearly equal runs differ by that much. A
/// small model has no time to gain in return.
constexpr std::size_t fewest_to_forecast = 10000;

/// Adams-Bashforth, corrected by the ErrorForecast.
class ForecastGuess : public AdamsBashforth<Vector<double>> {
public:
  /// If it `is_optional`, the forecast rests while it does not pay.
  ForecastGuess(const Operator<double> &matrix, const bool is_optional)
      : AdamsBashforth(Vector<double>(matrix.partitioner())), matrix(matrix), is_optional(is_optional),
        forecast(matrix.partitioner()->locally_owned_size()), plain(matrix.partitioner()) {}

  void forget() override {
    AdamsBashforth::forget();
    rest_until(0);
  }

  void guess(Vector<double> &increment, const State &start, const Step &step,
             const Measure &imbalance) override {
    AdamsBashforth::guess(increment, start, step, imbalance);
    if (n_steps < first_to_learn)
      return;
    const Formula extrapolate = formula(step.scheme.step_size());
    for (unsigned int c = 0; c < 3; ++c)
      drive[c] = step.frame[c].displacement - start.frame[c].displacement -
                 extrapolate(start.frame[c].velocity, earlier_frames[0][c].velocity,
                             earlier_frames[1][c].velocity, earlier_frames[2][c].velocity);
    assign(plain, 1, increment);
    weights = step.scheme.weights();
    forecast.correct(increment.begin(), drive);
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

  void remember(State &start, const Vector<double> &increment) override {
    if (n_steps >= std::max(first_to_learn, 3U)) {
      Vector<double> &error = plain, &force = start.acceleration;
      combine(error, increment, -1, plain);
      matrix.vmult(weights, force, error);
      forecast.learn(error.begin(), force.begin(), drive);
    }
    earlier_frames = {start.frame, earlier_frames[0], earlier_frames[1]};
    AdamsBashforth::remember(start, increment);
  }

private:
  void rest_until(const unsigned int step) {
    forecast.forget();
    first_to_learn = step;
    advantage = fresh_advantage;
  }

  const Operator<double> &matrix;
  bool is_optional;
  kernels::ErrorForecast forecast;
  Vector<double> plain; ///< The guess before the forecast.
  Weights weights;
  std::array<FrameMotion, 3> earlier_frames;
  kernels::ErrorForecast::Drive drive{};
  unsigned int first_to_learn = 0;

  /// The logarithm of a ratio of residuals, averaged over the last checks.
  double advantage = fresh_advantage;
};

} // namespace

std::unique_ptr<FirstGuess<Vector<double>>> make_first_guess(const Operator<double> &matrix,
                                                             const Predictor predictor) {
  if (predictor == Predictor::none)
    return std::make_unique<FirstGuess<Vector<double>>>();
  if (predictor == Predictor::data_driven ||
      (predictor == Predictor::automatic && matrix.partitioner()->size() >= fewest_to_forecast))
    return std::make_unique<ForecastGuess>(matrix, predictor == Predictor::automatic);
  return std::make_unique<AdamsBashforth<Vector<double>>>(Vector<double>(matrix.partitioner()));
}

} // namespace jiban
