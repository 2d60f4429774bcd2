#include "algorithms/spectrum.h"

#include <random>

namespace jiban {

namespace {

/// By Sylvester's law, they are as many as the negative pivots of the shifted matrix.
std::size_t eigenvalues_below(const std::vector<CgStep> &steps, const double shift) {
  std::size_t count = 0;
  double pivot = 1;
  for (std::size_t k = 0; k < steps.size(); ++k) {
    const double before = k == 0 ? 0 : 1 / steps[k - 1].alpha, coupling = steps[k].beta * before;
    pivot = 1 / steps[k].alpha + coupling - shift - coupling * before / pivot;
    count += pivot < 0;
  }
  return count;
}

} // namespace

Spectrum lanczos_spectrum(const std::vector<CgStep> &steps) {
  if (steps.empty())
    return {};
  double trace = 0;
  for (std::size_t k = 0; k < steps.size(); ++k)
    trace += 1 / steps[k].alpha + (k == 0 ? 0 : steps[k].beta / steps[k - 1].alpha);
  const auto eigenvalue = [&](const std::size_t index) {
    double low = 0, high = trace;
    for (unsigned int halving = 0; halving < 50; ++halving) {
      const double middle = (low + high) / 2;
      (eigenvalues_below(steps, middle) > index ? high : low) = middle;
    }
    return high;
  };
  return {eigenvalue(0), eigenvalue(steps.size() - 1)};
}

std::vector<float> random_entries(const std::size_t n, const std::size_t seed) {
  std::minstd_rand random(1 + seed);
  std::uniform_real_distribution<float> uniform(-1, 1);
  std::vector<float> entries(n);
  for (float &entry : entries)
    entry = uniform(random);
  return entries;
}

} // namespace jiban
