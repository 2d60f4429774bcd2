#pragma once

#include <cmath>
#include <vector>

namespace jiban {

/// The weight of a kilogram, to which a building's strength refers.
constexpr double weight_per_mass = 9.80665;

inline double circular_frequency(const double period) {
  return 2 * std::acos(-1.) / period;
}

/// The storeys' stiffnesses over the floor mass, from the lowest, that give this first period. They follow
/// the design shear of the Japanese code (the Ai distribution), which allows for the higher modes: a taper
/// fitted to the first mode alone would gather a tower's drift under its roof.
inline std::vector<double> storey_stiffnesses(const unsigned int storeys, const double period) {
  std::vector<double> stiffness(storeys);
  for (unsigned int i = 0; i < storeys; ++i) {
    const double above = 1 - static_cast<double>(i) / storeys;
    stiffness[i] = above + (std::sqrt(above) - above * above) * 2 * period / (1 + 3 * period);
  }

  // Inverse iteration on a mode whose roof moves by 1. Each pass divides the error by 5 or more.
  std::vector<double> mode(storeys, 1);
  double flexibility = 0;
  for (int pass = 0; pass < 20; ++pass) {
    for (unsigned int i = storeys - 1; i > 0; --i)
      mode[i - 1] += mode[i];
    flexibility = 0;
    for (unsigned int i = 0; i < storeys; ++i) {
      flexibility += mode[i] / stiffness[i];
      mode[i] = flexibility;
    }
    for (double &value : mode)
      value /= flexibility;
  }

  const double omega = circular_frequency(period);
  for (double &value : stiffness)
    value *= omega * omega * flexibility;
  return stiffness;
}

} // namespace jiban
