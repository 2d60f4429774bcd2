#include "study/softening.h"

#include "study/resolution.h"

namespace jiban {

namespace {

/// Soil is at its softest only for moments, and then damps short waves. Spectra therefore hold to about this
/// many times the frequency that the cells resolve at the secant modulus of the peak strain; see
/// doc/verification.md.
constexpr double benefit_of_damping = 2;

/// The particle velocity in soil, over the record's.
constexpr double velocity_amplification = 1.5;

constexpr double most_samples = 1e6;

} // namespace

ShakingPeaks horizontal_peaks(const InputMotion &motion, const double time_step) {
  const double step = std::max(time_step, motion.duration() / most_samples);
  ShakingPeaks peaks;
  double east = 0, north = 0;
  for (const auto &[x, y, z] : motion.sample(step, static_cast<std::size_t>(motion.duration() / step))) {
    peaks.acceleration = std::max(peaks.acceleration, std::hypot(x, y));
    peaks.velocity = std::max(peaks.velocity, std::hypot(east += step * x, north += step * y));
  }
  return peaks;
}

double softened_resolution(const Layer &layer, const double peak_strain,
                           const Discretization &discretization) {
  const double n_nodes = std::max(nodes_per_wavelength(discretization), nodes_per_wavelength({}));
  return benefit_of_damping * layer.vs * std::sqrt(peak_strain > 0 ? modulus_curve(layer)(peak_strain) : 1) /
         n_nodes;
}

// A travelling wave strains the soil by its particle velocity over the secant wave speed. Near the surface,
// the stress is no more than what accelerates the ground above.
std::vector<double> expected_strains(const std::vector<Layer> &layers,
                                     const std::vector<std::vector<double>> &columns,
                                     const ShakingPeaks &peaks) {
  std::vector<double> masses_above(layers.size()), strains(layers.size());
  for (const std::vector<double> &z : columns) {
    double mass = 0;
    for (std::size_t l = 0; l < layers.size(); ++l) {
      mass += layers[l].density * (z[l] - z[l + 1]);
      masses_above[l] = z[l] > z[l + 1] ? std::max(masses_above[l], mass) : masses_above[l];
    }
  }
  for (std::size_t l = 0; l < layers.size(); ++l) {
    // Under water, the effective stress is about half the weight.
    const ModulusCurve curve = modulus_curve(layers[l].at({standard_gravity * masses_above[l] / 2}));
    const auto is_reached = [&](const double strain) {
      return strain * std::sqrt(curve(strain)) * layers[l].vs < velocity_amplification * peaks.velocity &&
             strain * curve(strain) * layers[l].shear_modulus() < masses_above[l] * peaks.acceleration;
    };
    for (int tenths = -60; tenths <= -15 && is_reached(std::pow(10, tenths / 10.)); ++tenths)
      strains[l] = std::pow(10, tenths / 10.);
  }
  return strains;
}

} // namespace jiban
