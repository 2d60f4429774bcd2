#pragma once

#include "algorithms/step_classes.h"
#include "algorithms/step_system.h"

#include <jiban/base/error.h>
#include <jiban/base/text.h>

#include <utility>

namespace jiban {

/// Central differences with the step h and an inverse mass W. From the time 0 to the time 1,
///
///     v = v0 + h a0 / 2,    e1 = r e0 + eps h^2 a0,    u1 = u0 + h v + e1 - e0,
///     a1 = W (f1 - K u1 - C (v - (m - 1/2) h a0)),    v1 = v + h a1 / 2.
///
/// The lead e of the displacement damps what the step hardly resolves, and is of third order in the
/// frequency, as in the explicit generalised-alpha method of Hulbert and Chung (1996). Dashpots can be far
/// stiffer than any cell, so m h C is in the diagonal of W. With m = 1/2 they would leave no room for the
/// cells beside them.
struct CentralDifferences {
  static constexpr double retention = 0.5, implicit_share = 0.6; ///< r and m.

  double h = 0;
  double dissipation = 0; ///< eps.
  double unit = 1;        ///< Of all masses in single precision.

  /// The steps are stable if W times the matrix with these weights is below 4.
  Weights explicit_weights() const {
    return {0, 4 * (1 - implicit_share) * h, h * h * (1 + 4 * dissipation / (1 + retention))};
  }
};

/// The terms of that scheme, on vectors in double and in single precision. All ranks make all calls.
template <typename V, typename Floats>
class ExplicitSystem {
public:
  virtual ~ExplicitSystem() = default;

  /// Returns false to ask for a shorter step.
  virtual bool add_loads(const Step &step, V &force) = 0;

  /// Subtracts K u + C v, adds the responses, and makes u the history of the materials.
  virtual void add_own_forces(V &force, const V &u, const V &v) = 0;

  virtual const Floats &inverse_diagonal() const = 0;

  /// Turns the inverse diagonal times a force into W times it.
  virtual void complete(Floats &x) = 0;
};

template <typename V, typename Floats>
class ExplicitStep {
public:
  /// The masses are the lumped ones. They and the system must outlive it.
  ExplicitStep(ExplicitSystem<V, Floats> &system, const NodalMasses<V> &masses, Floats scratch)
      : system(system), masses(masses), scaled_force(std::move(scratch)) {
    allocate_like(masses.values, force);
  }

  /// Puts a state at rest in its frame.
  void start(BasicState<V> &state) {
    const double x = state.frame[0].acceleration, y = state.frame[1].acceleration,
                 z = state.frame[2].acceleration, *const m = masses.values.begin();
    move_state(state, state, [=] JIBAN_KERNEL(const Kinematics &, const std::size_t i) {
      return Kinematics{0, 0, m[i] == 0 ? 0 : i % 3 == 0 ? -x : i % 3 == 1 ? -y : -z, 0};
    });
    alternations = 0;
    last_square = 0;
  }

  /// The state moves only after the loads are found, which is the last that can fail. Throws RunError if the
  /// steps have become unstable.
  bool try_step(Step step, const CentralDifferences &scheme, BasicState<V> &state) {
    step.is_explicit = true;
    masses.set_inertia(force, step.frame);
    if (!system.add_loads(step, force))
      return false;

    double *const u = state.displacement.begin(), *const v = state.velocity.begin(),
                  *const a = state.acceleration.begin(), *const e = state.lagged.begin();
    // Until the end of the step, the velocity is the one that the damping sees.
    const double h = scheme.h, lag = (1 - CentralDifferences::implicit_share) * h,
                 gain = scheme.dissipation * h * h, scale = 1 / scheme.unit;
    for_each_entry(force, [=] JIBAN_KERNEL(const std::size_t i) {
      const double lead = CentralDifferences::retention * e[i] + gain * a[i];
      u[i] += h * (v[i] + h / 2 * a[i]) + (lead - e[i]);
      v[i] += lag * a[i];
      e[i] = lead;
    });
    system.add_own_forces(force, state.displacement, state.velocity);

    float *const x = scaled_force.begin();
    const float *const w = system.inverse_diagonal().begin();
    const double *const f = force.begin();
    for_each_entry(force, [=] JIBAN_KERNEL(const std::size_t i) { x[i] = scale * w[i] * f[i]; });
    system.complete(scaled_force);
    const std::array<double, 2> sums = Executor<V>::sum_two_and_update(
        force, [=] JIBAN_KERNEL(const std::size_t i) { return double(x[i]) * x[i]; },
        [=] JIBAN_KERNEL(const std::size_t i) { return x[i] * a[i]; },
        [=] JIBAN_KERNEL(const std::size_t i) {
          v[i] += (h / 2 - lag) * a[i] + h / 2 * x[i];
          a[i] = x[i];
        });
    watch_stability(sum_over_ranks(sums, force), step.end_time);
    return true;
  }

  bool stayed_finite() const { return std::isfinite(last_square); }

private:
  /// An unstable mode changes its sign in each step, and grows.
  void watch_stability(const std::array<double, 2> &sums, const double time) {
    const auto [square, with_last] = sums;
    constexpr unsigned int fewest_alternations = 20, fewest_in_overflow = 2;
    alternations = with_last < -0.5 * std::sqrt(square * last_square) ? alternations + 1 : 0;
    calm_square = alternations <= 1 ? square : calm_square;
    last_square = square;
    if ((alternations >= fewest_alternations && square > 100 * calm_square) ||
        (alternations >= fewest_in_overflow && square > 1e30))
      throw RunError(concat("The explicit steps became unstable at ", time,
                            " s. A law or a part is stiffer than the elastic body. Set "
                            "Discretization/Integrator = implicit, or shorten Discretization/Time step."));
  }

  ExplicitSystem<V, Floats> &system;
  const NodalMasses<V> &masses;
  V force;
  Floats scaled_force;
  unsigned int alternations = 0;
  double last_square = 0, calm_square = 0; ///< Of the accelerations.
};

/// What a class of cells needs for its local steps.
template <typename Floats>
struct LocalVectors {
  std::vector<LocalPolynomial::Step> steps = {};
  Floats factors = {}; ///< The inverse diagonal, but 1 on the next class.
  Floats product = {};
  std::array<Floats, 2> iterates = {};
};

/// Applies the polynomials of the classes from k on to x. A class has LocalVectors, a `for_each(work)` over
/// its entries, and an `add_product(dst, src)` for its cells less what the carried masses take.
template <typename Class, typename Floats>
void take_local_steps(std::vector<Class> &classes, const std::size_t k, const Floats &inverse, Floats &x) {
  if (k == classes.size())
    return;
  take_local_steps(classes, k + 1, inverse, x);
  Class &own = classes[k];
  const Floats *latest = &x, *before = &x;
  float *const t = own.product.begin();
  const float *const g = x.begin(), *const w = inverse.begin(), *const factor = own.factors.begin();
  for (std::size_t j = 0; j < own.steps.size(); ++j) {
    own.add_product(own.product, *latest);
    if (k + 1 < classes.size()) {
      classes[k + 1].for_each([=] JIBAN_KERNEL(const std::size_t i) { t[i] *= w[i]; });
      take_local_steps(classes, k + 1, inverse, own.product);
    }
    Floats &next = j + 1 == own.steps.size() ? x : own.iterates[j % 2];
    const LocalPolynomial::Step step = own.steps[j];
    float *const to = next.begin();
    const float *const y = latest->begin(), *const old = before->begin();
    own.for_each([=] JIBAN_KERNEL(const std::size_t i) {
      to[i] = y[i] + step.b * (old[i] - y[i]) + step.c * (g[i] - y[i]) - step.d * factor[i] * t[i];
      t[i] = 0;
    });
    before = std::exchange(latest, &next);
  }
}

/// Gives class k its vectors. The finer ones must have their entries.
template <typename Class, typename Floats>
void allocate_local_vectors(std::vector<Class> &classes, const std::size_t k, const Floats &inverse) {
  Class &own = classes[k];
  allocate_like(inverse, own.factors, own.product);
  assign(own.factors, 1, inverse);
  float *const factor = own.factors.begin();
  if (k + 1 < classes.size())
    classes[k + 1].for_each([=] JIBAN_KERNEL(const std::size_t i) { factor[i] = 1; });
  for (unsigned int j = 0; j < 2 && j + 1 < own.steps.size(); ++j)
    allocate_like(inverse, own.iterates[j]);
}

} // namespace jiban
