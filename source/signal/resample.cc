#include "signal/resample.h"

#include <algorithm>
#include <cmath>

namespace jiban {
namespace {

/// Times that differ by less than this share of a step are the same, since steps come from rounded text.
constexpr double coincidence = 1e-6;

constexpr int kernel_reach = 32;       // In samples, to either side.
constexpr int kernel_resolution = 512; // Entries of its table for each sample.
constexpr double stop_band = 1.1;

/// The ideal low-pass under a Kaiser window. It errs by about 1e-5 outside 0.9 to 1.1 times its cut-off.
std::vector<double> kernel_table() {
  constexpr double shape = 10;
  const double window_peak = std::cyl_bessel_i(0., shape);
  std::vector<double> table(kernel_reach * kernel_resolution + 2, 0.);
  table[0] = 1;
  for (int i = 1; i < kernel_reach * kernel_resolution; ++i) {
    const double x = static_cast<double>(i) / kernel_resolution;
    const double window = std::cyl_bessel_i(0., shape * std::sqrt(1 - std::pow(x / kernel_reach, 2)));
    table[i] = std::sin(M_PI * x) / (M_PI * x) * window / window_peak;
  }
  return table;
}

/// The series continued by point reflection in its ends. Value and slope stay continuous there, whereas zeros
/// would make a jump, at which the kernel rings.
double continued(const std::vector<double> &samples, const long index) {
  const long last = static_cast<long>(samples.size()) - 1;
  if (index < 0)
    return 2 * samples.front() - continued(samples, -index);
  if (index <= last)
    return samples[index];
  const long periods = index / (2 * last);
  const long rest = index % (2 * last);
  const double value = rest <= last ? samples[rest] : 2 * samples.back() - samples[2 * last - rest];
  return value + 2. * periods * (samples.back() - samples.front());
}

/// The value at a fractional index, under the kernel widened by a factor.
double interpolate(const std::vector<double> &samples, const double position, const double widening) {
  static const std::vector<double> kernel = kernel_table();
  const double reach = kernel_reach * widening;
  const double narrowing = 1 / widening;
  const auto first = static_cast<long>(std::ceil(position - reach));
  const auto last = static_cast<long>(std::floor(position + reach));
  const bool inside = first >= 0 && last < static_cast<long>(samples.size());

  double sum = 0;
  double weights = 0;
  for (long i = first; i <= last; ++i) {
    const double entry = std::abs((position - i) * narrowing) * kernel_resolution;
    const auto k = static_cast<int>(entry);
    const double weight = kernel[k] + (entry - k) * (kernel[k + 1] - kernel[k]);
    sum += weight * (inside ? samples[i] : continued(samples, i));
    weights += weight;
  }
  return sum / weights;
}

} // namespace

std::vector<double> resample(const std::vector<double> &samples, const double step, const double new_step,
                             const std::size_t n_values, const double delay) {
  const double ratio = new_step / step;
  const bool coarser = ratio > 1 + coincidence;
  const auto last = static_cast<double>(samples.size() - 1);
  // The stop band begins at the new Nyquist frequency. A kernel wider than the record removes nothing more.
  const double widening = coarser ? stop_band * std::min(ratio, last) : 1;

  std::vector<double> result(n_values, 0.);
  for (std::size_t i = 0; i < n_values; ++i) {
    const double position = static_cast<double>(i) * ratio - delay / step;
    if (position < -coincidence)
      continue;
    if (position > last + coincidence)
      break;
    const double nearest = std::round(position);
    result[i] = !coarser && std::abs(position - nearest) < coincidence
                    ? samples[static_cast<std::size_t>(nearest)]
                    : interpolate(samples, position, widening);
  }
  return result;
}

} // namespace jiban
