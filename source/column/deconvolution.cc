#include "column/deconvolution.h"

#include "column/equivalent_linear.h"
#include "column/nonlinear.h"

namespace jiban {

namespace {

constexpr unsigned int most_corrections = 40;
constexpr double good_misfit = 3e-3, shortest_correction = 0.1;

Samples sum_of(Samples first, const double factor, const Samples &second) {
  for (std::size_t k = 0; k < first.size(); ++k)
    for (unsigned int c = 0; c < 3; ++c)
      first[k][c] += factor * second[k][c];
  return first;
}

double norm_of(const Samples &samples) {
  double square = 1e-300;
  for (const auto &[x, y, z] : samples)
    square += x * x + y * y + z * z;
  return std::sqrt(square);
}

} // namespace

Deconvolution deconvolve(const Column &column, const Samples &surface, const double step,
                         const double strain_ratio, const bool is_nonlinear) {
  const Column coarse = column.with_cells_per_wavelength(equivalent_cells_per_wavelength),
               fine = column.with_cells_per_wavelength(nonlinear_cells_per_wavelength);
  EquivalentLinear linear(coarse, surface.size(), step);
  linear.soften(surface, EquivalentLinear::Place::surface, strain_ratio);
  const auto residual_of = [&](const Samples &base) {
    return sum_of(surface, -1,
                  (is_nonlinear ? shake_nonlinear(fine, base, step, {0}) : linear.respond(base, {0}))
                      .points[0]
                      .acceleration);
  };

  Samples base = linear.deconvolve(surface), residual = residual_of(base);
  double share = 1;
  for (unsigned int k = 0; is_nonlinear && k < most_corrections && share > shortest_correction &&
                           norm_of(residual) > good_misfit * norm_of(surface);
       ++k) {
    Samples trial = sum_of(base, share, linear.deconvolve(residual));
    Samples left = residual_of(trial);
    if (norm_of(left) < 0.99 * norm_of(residual)) {
      base = std::move(trial);
      residual = std::move(left);
    } else {
      share /= 2;
    }
  }
  return {base, norm_of(residual) / norm_of(surface)};
}

} // namespace jiban
