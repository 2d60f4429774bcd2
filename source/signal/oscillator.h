#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>

namespace jiban {

/// A damped oscillator on moving ground, advanced exactly for acceleration that is linear within a step.
/// Its state is the amplitude of its complex mode, which is zero at rest.
struct Oscillator {
  using Mode = std::complex<double>;

  /// For a record's step, which it divides so that peaks can be seen at least ten times in a period. With a
  /// period below the step it follows the ground, whose peaks lie on samples.
  Oscillator(const double period, const double damping, const double record_step)
      : parts(static_cast<int>(std::clamp(std::ceil(10 * record_step / period - 1e-9), 1., 10.))),
        root(2 * M_PI / period * Mode(-damping, std::sqrt(1 - damping * damping))) {
    const double step = record_step / parts;
    const Mode z = root * step;
    decay = std::exp(z);
    // The closed form cancels for long periods.
    const auto ramp =
        std::abs(z) < 1e-2 ? 0.5 + z * (1. / 6 + z * (1. / 24 + z / 120.)) : (decay - 1. - z) / (z * z);
    from_start = -step * (1. + z * ramp - ramp) / root.imag();
    from_end = -step * ramp / root.imag();
  }

  /// The mode after one part of a step, from the accelerations at that part's ends.
  Mode advance(const Mode mode, const double start, const double end) const {
    return decay * mode + from_start * start + from_end * end;
  }

  static double displacement(const Mode mode) { return mode.imag(); }
  double velocity(const Mode mode) const { return (root * mode).imag(); }

  int parts;
  Mode root, decay, from_start, from_end;
};

/// Cosines and sines of azimuths that divide half a turn evenly, along which peak responses are sought.
template <typename Number, std::size_t n>
struct Azimuths {
  Azimuths() {
    for (std::size_t i = 0; i < n; ++i) {
      cosines[i] = std::cos(M_PI * i / n);
      sines[i] = std::sin(M_PI * i / n);
    }
  }
  std::array<Number, n> cosines, sines;
};

} // namespace jiban
