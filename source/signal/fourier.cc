#include "signal/fourier.h"

#include <kissfft/kissfft.hh>

#include <algorithm>
#include <complex>

namespace jiban {
namespace {

ComplexSeries padded_spectrum(const std::vector<double> &series, const std::size_t length) {
  ComplexSeries padded(quick_length(std::max(length, series.size())));
  std::copy(series.begin(), series.end(), padded.begin());
  return fourier_transform(padded, false);
}

double frequency_of(const std::size_t bin, const std::size_t size, const double step) {
  return static_cast<double>(std::min(bin, size - bin)) / (static_cast<double>(size) * step);
}

} // namespace

ComplexSeries fourier_transform(const ComplexSeries &input, const bool inverse) {
  ComplexSeries output(input.size());
  kissfft<double>(input.size(), inverse).transform(input.data(), output.data());
  return output;
}

// A length with a large prime factor would take quadratic time.
std::size_t quick_length(const std::size_t length) {
  std::size_t size = 2;
  while (size < length)
    size *= 2;
  return size;
}

std::vector<double> filter(const std::vector<double> &series, const double step, const std::size_t length,
                           const std::function<double(double)> &gain) {
  ComplexSeries spectrum = padded_spectrum(series, length);
  const std::size_t size = spectrum.size();
  for (std::size_t bin = 0; bin < size; ++bin)
    spectrum[bin] *= gain(frequency_of(bin, size, step)) / static_cast<double>(size);
  spectrum = fourier_transform(spectrum, true);

  std::vector<double> result(size);
  std::transform(spectrum.begin(), spectrum.end(), result.begin(), [](const auto &z) { return z.real(); });
  return result;
}

std::vector<double> amplitude_spectrum(const std::vector<double> &series, const double step,
                                       const std::size_t length) {
  const ComplexSeries spectrum = padded_spectrum(series, length);
  std::vector<double> result(spectrum.size() / 2 + 1);
  for (std::size_t bin = 0; bin < result.size(); ++bin)
    result[bin] = step * std::abs(spectrum[bin]);
  return result;
}

double energy_above(const std::vector<double> &series, const double step, const double frequency) {
  // Short series are padded further, so that the bins are narrow.
  const ComplexSeries spectrum = padded_spectrum(series, 4096);
  double sum = 0;
  for (std::size_t bin = 0; bin < spectrum.size(); ++bin)
    if (frequency_of(bin, spectrum.size(), step) >= frequency)
      sum += std::norm(spectrum[bin]);
  return sum * step / static_cast<double>(spectrum.size());
}

} // namespace jiban
