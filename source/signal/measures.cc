#include "signal/corrections.h"
#include "signal/fourier.h"
#include "signal/jma.h"
#include "signal/oscillator.h"

#include <jiban/signal/measures.h>
#include <jiban/signal/record.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace jiban {
namespace {

using Series = std::vector<double>;

using Mode = Oscillator::Mode;

/// Shows `observe` the oscillator's modes under two components, after each part of each step.
template <typename Observer>
void shake(const Series &first, const Series &second, const Oscillator &oscillator, const Observer &observe) {
  Mode x, y;
  const auto advance = [&](Mode &mode, const Series &series, const std::size_t i, const int part) {
    const double start = i < series.size() ? series[i] : 0;
    const double rise = ((i + 1 < series.size() ? series[i + 1] : 0) - start) / oscillator.parts;
    mode = oscillator.advance(mode, start + part * rise, start + (part + 1) * rise);
  };
  for (std::size_t i = 0; i + 1 < std::max(first.size(), second.size()); ++i)
    for (int part = 0; part < oscillator.parts; ++part) {
      advance(x, first, i, part);
      advance(y, second, i, part);
      observe(x, y);
    }
}

constexpr std::size_t n_azimuths = 180;
using PerAzimuth = std::array<double, n_azimuths>;

/// The peak along each whole degree of the horizontal vector whose parts are `response(mode)`.
template <typename Response>
PerAzimuth azimuth_peaks(const Series &first, const Series &second, const Oscillator &oscillator,
                         const Response &response) {
  const Azimuths<double, n_azimuths> degrees;
  PerAzimuth peaks{};
  double lowest = 0;
  shake(first, second, oscillator, [&](const Mode first_mode, const Mode second_mode) {
    const double x = response(first_mode), y = response(second_mode);
    // Most vectors are too short to raise any peak.
    if (x * x + y * y <= lowest * lowest)
      return;
    double least = HUGE_VAL;
#pragma omp simd reduction(min : least)
    for (std::size_t i = 0; i < n_azimuths; ++i) {
      const double along = std::abs(x * degrees.cosines[i] + y * degrees.sines[i]);
      const double highest = along > peaks[i] ? along : peaks[i];
      peaks[i] = highest;
      least = highest < least ? highest : least;
    }
    lowest = least;
  });
  return peaks;
}

/// The mean of a spectrum around a frequency, both in units of its bins, under the main lobe of Konno and
/// Ohmachi's window. Between bins the spectrum is taken as linear.
double smoothed(const Series &spectrum, const double centre) {
  constexpr double bandwidth = 100;
  const double lobe = std::pow(10, M_PI / bandwidth);
  const double low = centre / lobe, high = std::min(centre * lobe, static_cast<double>(spectrum.size() - 1));
  const auto n_points = static_cast<std::size_t>(32 + high - low);
  double sum = 0, weights = 0;
  for (std::size_t i = 0; i < n_points; ++i) {
    const double at = low + (high - low) * (i + 0.5) / n_points, x = bandwidth * std::log10(at / centre);
    const double sinc = x == 0 ? 1 : std::sin(x) / x, weight = sinc * sinc * sinc * sinc;
    const auto bin = static_cast<std::size_t>(at);
    sum += weight * (spectrum[bin] + (at - bin) * (spectrum[bin + 1] - spectrum[bin]));
    weights += weight;
  }
  return sum / weights;
}

} // namespace

double peak(const Series &series) {
  double result = 0;
  for (const double value : series)
    result = std::max(result, std::abs(value));
  return result;
}

Series integrate(const Series &series, const double step) {
  Series result(series.size(), 0.);
  for (std::size_t i = 1; i < series.size(); ++i)
    result[i] = result[i - 1] + step * (series[i - 1] + series[i]) / 2;
  return result;
}

double peak_velocity(const Series &acceleration, const double step) {
  return peak(integrate(acceleration, step));
}

double arias_intensity(const Series &acceleration, const double step) {
  double sum = 0;
  for (std::size_t i = 1; i < acceleration.size(); ++i)
    sum += (acceleration[i - 1] * acceleration[i - 1] + acceleration[i] * acceleration[i]) / 2;
  return M_PI / (2 * standard_gravity) * sum * step;
}

Series default_periods() {
  return {0.05, 0.06, 0.075, 0.1, 0.12, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6,
          0.75, 0.85, 1,     1.2, 1.5,  2,    2.5, 3,    4,   5,    6,   7.5, 10};
}

Series response_spectrum(const Series &acceleration, const double step, const Series &periods,
                         const double damping) {
  Series result;
  for (const double period : periods) {
    double largest = 0;
    shake(acceleration, {}, Oscillator(period, damping, step),
          [&](const Mode x, Mode) { largest = std::max(largest, std::abs(Oscillator::displacement(x))); });
    result.push_back(largest * std::pow(2 * M_PI / period, 2));
  }
  return result;
}

Series rotd50(const Series &first, const Series &second, const double step, const Series &periods,
              const double damping) {
  Series result;
  for (const double period : periods) {
    PerAzimuth sorted = azimuth_peaks(first, second, Oscillator(period, damping, step),
                                      [](const Mode x) { return Oscillator::displacement(x); });
    std::sort(sorted.begin(), sorted.end());
    const double median = (sorted[n_azimuths / 2 - 1] + sorted[n_azimuths / 2]) / 2;
    result.push_back(median * std::pow(2 * M_PI / period, 2));
  }
  return result;
}

double spectrum_intensity(const Series &first, const Series &second, const double step) {
  constexpr int n_intervals = 48;
  PerAzimuth means{};
  for (int k = 0; k <= n_intervals; ++k) {
    const Oscillator oscillator(0.1 + 2.4 * k / n_intervals, 0.2, step);
    const PerAzimuth peaks =
        azimuth_peaks(first, second, oscillator, [&](const Mode x) { return oscillator.velocity(x); });
    const double weight = (k == 0 || k == n_intervals ? 0.5 : 1.) / n_intervals;
    for (std::size_t i = 0; i < n_azimuths; ++i)
      means[i] += weight * peaks[i];
  }
  return *std::max_element(means.begin(), means.end());
}

double jma_intensity(const Series &first, const Series &second, const Series &third, const double step) {
  // The filter's response lasts a few seconds, and must not wrap round the record.
  const std::size_t length = std::max({first.size(), second.size(), third.size()}) +
                             static_cast<std::size_t>(std::min(10 / step, 1e6));
  Series squares;
  for (Series component : {first, second, third}) {
    // Against the padding an offset would be a jump, which passes the filter.
    remove_mean(component);
    component = filter(component, step, length, jma::gain);
    squares.resize(component.size(), 0.);
    for (std::size_t i = 0; i < component.size(); ++i)
      squares[i] += component[i] * component[i];
  }
  const long rank = std::min(jma::n_samples(step), static_cast<long>(squares.size())) - 1;
  std::nth_element(squares.begin(), squares.begin() + rank, squares.end(), std::greater<>());
  return jma::intensity(std::sqrt(squares[rank]));
}

Series fourier_amplitude(const Series &series, const double step, const Series &frequencies) {
  // Padding makes the bins narrow enough to interpolate between.
  const Series spectrum = amplitude_spectrum(series, step, std::max<std::size_t>(2 * series.size(), 16384));
  const auto last = static_cast<double>(spectrum.size() - 1);
  Series result;
  for (const double frequency : frequencies) {
    const double centre = 2 * std::abs(frequency) * step * last;
    result.push_back(centre == 0 ? spectrum[0] : centre < last + 0.5 ? smoothed(spectrum, centre) : 0);
  }
  return result;
}

} // namespace jiban
