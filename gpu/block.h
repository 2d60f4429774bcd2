#pragma once

#include "device/stepper.h"

#include <cmath>
#include <tuple>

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
  bool cuts = true; ///< The sixth step is tried, given up, and taken in halves.
  Triplets loads;   ///< In row 0. They swing with the frame.
  std::array<double, 3> initial_acceleration{};
  double spring = 0; ///< Against the loads' motion. The solver gets it as a tangent.
};

/// Throws RunError if a step fails. `n` is the number of owned entries.
template <typename SomeStepper>
Outcome shake(SomeStepper &stepper, const std::size_t n, const Shaking &shaking) {
  // Only the silence at the start of a record moves nothing.
  const auto phase = [](const Step &step) { return 0.6 * std::max(step.end_time / time_step - 1, 0.); };
  const auto attempt = [&](const double end_in_steps, const double size) {
    Step step{end_in_steps * time_step, make_scheme(size), {}};
    for (const auto &[c, amplitude, pace] : {std::tuple(0, 20, 1.), {1, -12, 0.7}, {2, 5, 1.3}})
      step.frame[c].acceleration = amplitude * std::sin(pace * phase(step));
    if (!stepper.try_step(step))
      throw RunError("A step of the block found no equilibrium.");
  };
  const device::Restriction restriction{1, shaking.loads};
  std::vector<device::Tangent> tangents;
  if (shaking.spring > 0)
    tangents.push_back({restriction, {{0, 0, shaking.spring}}, {}});
  stepper.attach({{restriction,
                   [=](const Step &step, Values &forces) {
                     forces[0] = std::sin(phase(step));
                     return true;
                   },
                   [&] { return shaking.spring > 0; },
                   [&](const Values &motion, Values &forces) { forces[0] = -shaking.spring * motion[0]; }}});
  FrameMotion frame;
  for (unsigned int c = 0; c < 3; ++c)
    frame[c].acceleration = shaking.initial_acceleration[c];
  stepper.start(frame);
  stepper.prepare(make_scheme(time_step), tangents);
  for (unsigned int step = 1; step <= shaking.n_steps; ++step) {
    attempt(step, time_step);
    if (step == 6 && shaking.cuts) {
      stepper.prepare(make_scheme(time_step / 2), tangents);
      attempt(step - 0.5, time_step / 2);
      stepper.commit();
      attempt(step, time_step / 2);
      stepper.commit();
      stepper.prepare(make_scheme(time_step), tangents);
    } else {
      stepper.commit();
    }
  }
  Outcome outcome{{Values(n), Values(n), Values(n), Values(n)}, stepper.peak_strains()};
  auto &[u, v, a, lagged] = outcome.motion;
  stepper.download(u.data(), v.data(), a.data(), lagged.data());
  return outcome;
}

} // namespace jiban::gpu
