#pragma once

#include "algorithms/spectrum.h"

#include <algorithm>

namespace jiban {

/// Chebyshev's iteration (Saad 2003, algorithm 12.1) for a preconditioner B. From x = d = 0, each step is
///
///     r -= A d,  d = keep d + gain B r,  x += d.
///
/// It is a linear map, and needs no sums over ranks.
class ChebyshevPolynomial {
public:
  /// In place of a reduction: damp only the upper part of the spectrum, with a fixed degree.
  static constexpr double smoothing = 0;

  struct Step {
    float keep, gain;
  };

  ChebyshevPolynomial() = default;

  /// The degree is the least that shrinks the error by `reduction` over the whole spectrum of B A.
  ChebyshevPolynomial(const Spectrum &estimate, const double reduction) {
    assert(reduction >= 0 && reduction < 1);
    // Lanczos' method approaches the highest eigenvalue from below, and the polynomial explodes above it.
    const double highest = 1.05 * estimate.highest;
    condition = highest / std::max(estimate.lowest, 1e-4 * estimate.highest);

    constexpr double smoothing_range = 20;
    constexpr unsigned int smoothing_degree = 5;
    const double lowest = highest / (reduction == smoothing ? smoothing_range : condition);
    const unsigned int degree = reduction == smoothing ? smoothing_degree : degree_for(condition, reduction);
    list = steps_for(lowest, highest, degree);
  }

  static std::vector<Step> steps_for(const double lowest, const double highest, const unsigned int degree) {
    const double centre = (highest + lowest) / 2, radius = (highest - lowest) / 2;
    std::vector<Step> steps = {{0, float(1 / centre)}};
    for (double rho = radius / centre; steps.size() < degree;) {
      const double next = 1 / (2 * centre / radius - rho);
      steps.push_back({float(next * rho), float(2 * next / radius)});
      rho = next;
    }
    return steps;
  }

  /// The least degree that shrinks the error by `reduction`.
  static unsigned int degree_for(const double condition_number, const double reduction) {
    const double root = std::sqrt(condition_number);
    return std::max(1, int(std::ceil(std::acosh(1 / reduction) / std::log((root + 1) / (root - 1)))));
  }

  double condition_number() const { return condition; }
  const std::vector<Step> &steps() const { return list; }

private:
  double condition = 1;
  std::vector<Step> list;
};

} // namespace jiban
