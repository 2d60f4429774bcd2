#pragma once

#include <array>
#include <complex>
#include <vector>

namespace jiban {

/// A generalised Maxwell body whose damping ratio is nearly the same across a band of frequencies:
///
///     M(w) = M0 unrelaxed (1 - sum_k weights[k] rates[k] / (rates[k] + i w)),
///
/// where M0 is the modulus that the layer table's wave speed gives.
struct ConstantQ {
  /// The fewest mechanisms that hold `damping` within `tolerance` across the band in Hz: by default three for
  /// 0.2 to 20 Hz, and none without damping. Their number does not depend on the damping. Waves of the
  /// reference frequency travel at the table's speed. Throws InputError unless the damping is in [0, 0.5),
  /// the frequencies are positive, and the band spans at most twelve decades.
  ConstantQ(double damping, const std::array<double, 2> &band, double reference_frequency,
            double tolerance = 0.03);

  std::vector<double> rates;   ///< In rad/s, ascending.
  std::vector<double> weights; ///< Positive, with a sum below 1.
  double unrelaxed = 1;

  /// M / M0 at a frequency in Hz. One with a negative imaginary part is that of a growing wave.
  std::complex<double> modulus(std::complex<double> frequency) const;

  /// Im M / (2 Re M) at a frequency in Hz.
  double damping_at(double frequency) const;
};

} // namespace jiban
