#include "soil/constant_q.h"

#include <jiban/base/error.h>
#include <jiban/base/text.h>

#include <algorithm>
#include <cmath>

// With n mechanisms, Im M / Re M is an odd rational function of the frequency, of degree 2n - 1 over 2n.
// The one that stays closest to a constant on a band is known in closed form: it is Zolotarev's
// approximation of the sign function. So nothing is fitted here; we find the body that has that function.
// Frequencies are relative to the band's geometric centre.

namespace jiban {
namespace {

constexpr double widest_band = 1e12;

double arithmetic_geometric_mean(double a, double b) {
  for (int i = 0; i < 12; ++i) {
    const double product = a * b;
    a = (a + b) / 2;
    b = std::sqrt(product);
  }
  return a;
}

/// Jacobi's sqrt(k) sc(part K', k'), as a product of theta functions. Library routines take k' and so lose
/// a small k.
double elliptic_knot(const double k, const double part) {
  const double nome =
      std::exp(-M_PI * arithmetic_geometric_mean(1, std::sqrt(1 - k * k)) / arithmetic_geometric_mean(1, k));
  const auto factor = [&](const int m) {
    return (1 - std::pow(nome, m - part)) * (1 - std::pow(nome, m + part));
  };
  double result = std::pow(nome, 0.25 - part / 2) * (1 - std::pow(nome, part));
  for (int m = 1; m <= 16; ++m)
    result *= factor(2 * m) / factor(2 * m - 1);
  return result;
}

/// The sum of n peaks, height x pole / (pole^2 + x^2), that is closest to 1 for x^2 between k and 1 / k.
struct Plateau {
  Plateau(const double k, const int n) {
    std::vector<double> zeros;
    for (int j = 1; j < 2 * n; ++j)
      (j % 2 == 1 ? poles : zeros).push_back(elliptic_knot(k, j / (2. * n)));
    for (int i = 0; i < n; ++i) {
      const double square = poles[i] * poles[i];
      double height = 1 / poles[i];
      for (int j = 0; j + 1 < n; ++j)
        height *= (zeros[j] * zeros[j] - square) / (std::pow(poles[j < i ? j : j + 1], 2) - square);
      heights.push_back(height);
    }

    double lowest = HUGE_VAL, highest = 0;
    for (int i = 0; i <= 200 * n; ++i) {
      const double value = sum(std::pow(k, i / (400. * n)), 1);
      lowest = std::min(lowest, value);
      highest = std::max(highest, value);
    }
    for (double &height : heights)
      height *= 2 / (highest + lowest);
    ripple = (highest - lowest) / (highest + lowest);
  }

  /// With `sign` -1, the function on the imaginary axis, where it rises from pole to pole.
  double sum(const double x, const double sign) const {
    double result = 0;
    for (std::size_t i = 0; i < poles.size(); ++i)
      result += heights[i] * poles[i] * x / (poles[i] * poles[i] + sign * x * x);
    return result;
  }

  /// Where it takes a value on the imaginary axis, between pole `i` - 1 and pole `i`.
  double solve(const std::size_t i, const double value) const {
    double low = i > 0 ? poles[i - 1] : poles[0] / 1e3, high = i < poles.size() ? poles[i] : 1e3 * low;
    for (int step = 0; step < 60; ++step) {
      const double middle = std::sqrt(low * high);
      (sum(middle, -1) < value ? low : high) = middle;
    }
    return low;
  }

  std::vector<double> poles, heights;
  double ripple;
};

} // namespace

ConstantQ::ConstantQ(const double damping, const std::array<double, 2> &band,
                     const double reference_frequency, const double tolerance) {
  const auto [low, high] = std::minmax(band[0], band[1]);
  if (!(damping >= 0 && damping < 0.5))
    throw InputError(
        concat("A damping ratio of ", damping, " is not possible. Give a fraction from 0 to below 0.5."));
  if (!(band[0] > 0 && band[1] > 0 && high / low <= widest_band))
    throw InputError(concat("Damping/Band: constant Q cannot hold from ", low, " to ", high,
                            " Hz. Give positive frequencies at most twelve decades apart, such as 0.2, 20."));
  if (!(reference_frequency > 0 && std::isfinite(reference_frequency)))
    throw InputError(
        concat("Damping/Reference frequency: ", reference_frequency, " is not a positive number. Give Hz."));
  if (damping == 0)
    return;

  const double k = std::min(low / high, 0.99), loss = 2 * damping;
  Plateau plateau(k, 1);
  for (int n = 2; plateau.ripple > tolerance; ++n)
    plateau = Plateau(k, n);
  const std::size_t n = plateau.poles.size();

  // Weak mechanisms do not interact, and each is one peak.
  rates = plateau.poles;
  for (const double height : plateau.heights)
    weights.push_back(loss * height);

  // Otherwise, M is the product of (i w + zero) / (i w + rate), and M(w) / M(-w) has these zeros and poles.
  if (loss > 1e-6) {
    std::vector<double> zeros(n);
    for (std::size_t i = 0; i < n; ++i) {
      zeros[i] = plateau.solve(i, 1 / loss);
      rates[i] = plateau.solve(i + 1, -1 / loss);
    }
    for (std::size_t i = 0; i < n; ++i) {
      weights[i] = 1;
      for (std::size_t j = 0; j < n; ++j)
        weights[i] *= (rates[i] - zeros[j]) / (j == i ? rates[i] : rates[i] - rates[j]);
    }
  }
  for (double &rate : rates)
    rate *= 2 * M_PI * std::sqrt(low) * std::sqrt(high);

  // The phase velocity is 1 / Re sqrt(density / M).
  unrelaxed = std::pow((1. / std::sqrt(modulus(reference_frequency))).real(), 2);
}

std::complex<double> ConstantQ::modulus(const std::complex<double> frequency) const {
  std::complex<double> result = 1;
  for (std::size_t k = 0; k < rates.size(); ++k) {
    const std::complex<double> divisor(rates[k] - 2 * M_PI * frequency.imag(), 2 * M_PI * frequency.real());
    result -= weights[k] * rates[k] / std::norm(divisor) * std::conj(divisor);
  }
  return unrelaxed * result;
}

double ConstantQ::damping_at(const double frequency) const {
  const std::complex<double> value = modulus(frequency);
  return value.imag() / (2 * value.real());
}

} // namespace jiban
