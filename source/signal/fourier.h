#pragma once

#include <complex>
#include <cstddef>
#include <functional>
#include <vector>

namespace jiban {

using ComplexSeries = std::vector<std::complex<double>>;

/// The discrete Fourier transform, or its inverse without the division by the length.
ComplexSeries fourier_transform(const ComplexSeries &input, bool inverse);

/// The shortest length from this one on that transforms quickly.
std::size_t quick_length(std::size_t length);

/// The series, extended by zeros to at least `length` samples, after a zero-phase filter whose gain is a
/// function of the frequency in Hz. The result is periodic and keeps the extension.
std::vector<double> filter(const std::vector<double> &series, double step, std::size_t length,
                           const std::function<double(double)> &gain);

/// The Fourier amplitude of the series, extended by zeros to at least `length` samples, at even intervals
/// from zero to the Nyquist frequency, both included.
std::vector<double> amplitude_spectrum(const std::vector<double> &series, double step, std::size_t length);

/// The part of the integral of the squared series that lies above a frequency.
double energy_above(const std::vector<double> &series, double step, double frequency);

} // namespace jiban
