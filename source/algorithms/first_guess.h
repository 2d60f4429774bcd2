#pragma once

#include "algorithms/step_system.h"

#include <algorithm>
#include <functional>

namespace jiban {

/// Guesses a step's increment from the steps of the same size before it. This one guesses zero.
template <typename V>
class FirstGuess {
public:
  /// The norm of the residual that an increment would leave.
  using Measure = std::function<double(const V &increment)>;

  virtual ~FirstGuess() = default;
  virtual void forget() {}

  virtual void guess(V &increment, const BasicState<V> & /*start*/, const Step & /*step*/,
                     const Measure & /*imbalance*/) {
    set_zero(increment);
  }

  /// Learns from the step that was guessed last. It may spoil the state that has become the past.
  virtual void remember(BasicState<V> & /*start*/, const V & /*increment*/) {}
};

/// The Adams-Bashforth formulas on the velocities at the ends of up to four steps. With all four,
///
///     increment = h (55 v0 - 59 v1 + 37 v2 - 9 v3) / 24.
template <typename V>
class AdamsBashforth : public FirstGuess<V> {
public:
  struct Formula {
    double w0, w1, w2, w3;

    JIBAN_INLINE double operator()(const double v0, const double v1, const double v2, const double v3) const {
      return w0 * v0 + w1 * v1 + w2 * v2 + w3 * v3;
    }
  };

  explicit AdamsBashforth(const V &layout) { allocate_like(layout, earlier[0], earlier[1], earlier[2]); }

  void forget() override { n_steps = 0; }

  Formula formula(const double step_size) const {
    constexpr double in_24ths[4][4] = {{24, 0, 0, 0}, {36, -12, 0, 0}, {46, -32, 10, 0}, {55, -59, 37, -9}};
    const double *w = in_24ths[std::min(n_steps, 3U)], h = step_size / 24;
    return {h * w[0], h * w[1], h * w[2], h * w[3]};
  }

  void guess(V &increment, const BasicState<V> &start, const Step &step,
             const typename FirstGuess<V>::Measure & /*imbalance*/) override {
    const Formula extrapolate = formula(step.scheme.step_size());
    const double *const v0 = start.velocity.begin(), *const v1 = earlier[0].begin(),
                        *const v2 = earlier[1].begin(), *const v3 = earlier[2].begin();
    double *const x = increment.begin();
    for_each_entry(increment,
                   [=] JIBAN_KERNEL(const std::size_t i) { x[i] = extrapolate(v0[i], v1[i], v2[i], v3[i]); });
  }

  void remember(BasicState<V> &start, const V & /*increment*/) override {
    earlier[2].swap(earlier[1]);
    earlier[1].swap(earlier[0]);
    earlier[0].swap(start.velocity);
    ++n_steps;
  }

protected:
  unsigned int n_steps = 0;

private:
  std::array<V, 3> earlier; ///< The latest first.
};

} // namespace jiban
