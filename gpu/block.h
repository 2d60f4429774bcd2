#pragma once

#include "device/stepper.h"

#include <cmath>

/// The problem on which the device is checked and timed, and a plain solver for it.
namespace jiban::gpu {

using Values = std::vector<double>;

/// Three layers of equal thickness: soft soil on saturated soil on rock. Each box of 2 m is distorted, and
/// cut into six tetrahedra.
struct Block {
  std::array<unsigned int, 3> boxes = {3, 2, 3};
  bool quadratic = true;
  bool tied_sides = true;  ///< Those across x; all others are free.
  bool fixed_base = false; ///< Otherwise it has dashpots.
  bool yields = true;      ///< The two soils.
  bool rayleigh = true;    ///< In the two soils.
  bool relaxes = true;     ///< The soft soil and the rock.

  /// With about so many unknowns.
  static Block of_size(double dofs);
};

constexpr double time_step = 0.005;

/// For a single rank.
device::Model make_model(const Block &block);

constexpr double spectral_radius = 0.8;

constexpr Scheme make_scheme(const double step_size) {
  return generalized_alpha(step_size, spectral_radius);
}

/// The same numbers between -1 and 1 at every call.
Values random_values(std::size_t n);

/// The norm of the difference over that of the reference.
double relative_error(const Values &values, const Values &reference);

/// What is known at the end of a run.
struct Outcome {
  std::array<Values, 4> motion; ///< As Stepper::download() gives it.
  Values peak_strains;

  /// The largest relative error of any of these vectors.
  double error(const Outcome &reference) const;
};

/// A strong motion of the frame in three directions.
struct Shaking {
  unsigned int n_steps = 12;
  bool cuts = true;                ///< The sixth step is tried, given up, and taken in halves.
  std::vector<device::Load> loads; ///< They swing with the frame.
  std::array<double, 3> initial_acceleration{};
};

/// Throws RunError if a step fails. `n` is the number of owned entries.
template <typename SomeStepper>
Outcome shake(SomeStepper &stepper, const std::size_t n, const Shaking &shaking) {
  const auto attempt = [&](const double end_in_steps, const double share) {
    // Only the silence at the start of a record moves nothing.
    const double phase = 0.6 * std::max(end_in_steps - 1, 0.);
    std::vector<device::Load> loads = shaking.loads;
    for (device::Load &load : loads)
      load.value *= std::sin(phase);
    if (!stepper.try_step({20 * std::sin(phase), -12 * std::sin(0.7 * phase), 5 * std::sin(1.3 * phase)},
                          share, loads))
      throw RunError("A step of the block found no equilibrium.");
  };
  stepper.start(shaking.initial_acceleration);
  stepper.prepare(make_scheme(time_step));
  for (unsigned int step = 1; step <= shaking.n_steps; ++step) {
    attempt(step, 1);
    if (step == 6 && shaking.cuts) {
      stepper.prepare(make_scheme(time_step / 2));
      attempt(step - 0.5, 0.5);
      stepper.commit(false);
      attempt(step, 1);
      stepper.commit(true);
      stepper.prepare(make_scheme(time_step));
    } else {
      stepper.commit(true);
    }
  }
  Outcome outcome{{Values(n), Values(n), Values(n), Values(n)}, stepper.peak_strains()};
  auto &[u, v, a, lagged] = outcome.motion;
  stepper.download(u.data(), v.data(), a.data(), lagged.data());
  return outcome;
}

} // namespace jiban::gpu
