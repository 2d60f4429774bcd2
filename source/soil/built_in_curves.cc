#include "soil/built_in_curves.h"

#include <jiban/base/text.h>

#include <algorithm>
#include <cmath>
#include <regex>

namespace jiban {

namespace {

constexpr double atmosphere = 101'325;

/// G/G0 = 1 / (1 + (strain / reference)^a), with the damping of Darendeli (2001) at 1 Hz and ten cycles: that
/// of Masing's loops on this backbone, scaled by 0.62 (G/G0)^0.1, plus the least one.
SoilCurves modified_hyperbola(const double reference, const double a, const double least_damping) {
  const auto modulus = [=](const double strain) {
    return 1 / (1 + std::pow(std::abs(strain) / reference, a));
  };
  const double c1 = (-1.1143 * a + 1.8618) * a + 0.2523, c2 = (0.0805 * a - 0.0710) * a - 0.0095,
               c3 = (-0.0005 * a + 0.0002) * a + 0.0003, scaling = 0.6329 - 0.0057 * std::log(10.);
  const auto damping = [=](const double strain) {
    // In per cent, for a = 1. The closed form cancels at small strains.
    const double x = std::abs(strain) / reference,
                 plain =
                     100 / M_PI * (x < 1e-4 ? 2 * x / 3 : 4 * (x - std::log1p(x)) * (1 + x) / (x * x) - 2);
    return least_damping +
           scaling * std::pow(modulus(strain), 0.1) * plain * (c1 + plain * (c2 + plain * c3)) / 100;
  };
  return {modulus, damping, least_damping};
}

/// Values at strains from 1e-6 to 1e-2, half a decade apart. The damping is in per cent.
struct PublishedTable {
  double plasticity_index;
  std::array<double, 9> modulus, damping;
};

/// Vucetic and Dobry (1991), Journal of Geotechnical Engineering 117 (1), figure 6.
constexpr std::array<PublishedTable, 6> vucetic_dobry{
    {{0, {1, 1, 0.96, 0.88, 0.7, 0.47, 0.26, 0.11, 0.03}, {1, 1, 1, 3, 5.4, 9.8, 15, 20.3, 24}},
     {15, {1, 1, 0.99, 0.94, 0.81, 0.64, 0.41, 0.22, 0.1}, {1, 1, 1, 2.6, 4.5, 7.5, 11.6, 16, 20}},
     {30, {1, 1, 1, 0.98, 0.9, 0.75, 0.53, 0.35, 0.17}, {1, 1, 1, 2.1, 3.8, 5.9, 8.8, 12.5, 16.9}},
     {50, {1, 1, 1, 1, 0.95, 0.84, 0.67, 0.47, 0.25}, {1, 1, 1, 1.8, 2.9, 4.3, 6.2, 9.5, 13.5}},
     {100, {1, 1, 1, 1, 0.98, 0.92, 0.81, 0.63, 0.37}, {1, 1, 1, 1.5, 2, 2.9, 4.1, 6.5, 9.8}},
     {200, {1, 1, 1, 1, 1, 0.96, 0.89, 0.75, 0.53}, {1, 1, 1, 1.3, 1.6, 2.1, 3, 4.8, 8.1}}}};

/// The mean curves for sand of Seed and Idriss (1970), report EERC 70-10.
constexpr PublishedTable seed_idriss{0,
                                     {1, 0.99, 0.96, 0.88, 0.74, 0.52, 0.29, 0.15, 0.06},
                                     {0.57, 0.86, 1.7, 3.1, 5.5, 9.5, 15.5, 21.1, 24.6}};

SoilCurves between(const PublishedTable &low, const PublishedTable &high, const double share) {
  std::vector<CurvePoint> points;
  for (std::size_t k = 0; k < low.modulus.size(); ++k)
    points.push_back({std::pow(10, k / 2. - 6), low.modulus[k] + share * (high.modulus[k] - low.modulus[k]),
                      (low.damping[k] + share * (high.damping[k] - low.damping[k])) / 100});
  return {modulus_curve(points), damping_curve(points), points[0].damping.value()};
}

} // namespace

std::optional<BuiltInCurve::Family> built_in_family(const std::string &name) {
  static const std::regex filler(R"(\band\b|[^a-z])");
  const auto letters = [](const std::string &text) {
    return std::regex_replace(normalize_name(text.substr(0, 100)), filler, "");
  };
  for (std::size_t k = 0; k < built_in_names.size(); ++k)
    if (letters(name) == letters(built_in_names[k]))
      return BuiltInCurve::Family(k);
  return std::nullopt;
}

SoilCurves built_in_curves(const Layer &layer) {
  const auto [family, index, ocr, uniformity, grain_size] = layer.built_in.value();
  const double pressure = (1 + 2 * layer.k0.value_or(usual_k0)) / 3 * layer.effective_stress / atmosphere;
  if (family == BuiltInCurve::darendeli)
    return modified_hyperbola(
        (0.0352 + 0.001 * index * std::pow(ocr, 0.3246)) * std::pow(pressure, 0.3483) / 100, 0.919,
        (0.8005 + 0.0129 * index * std::pow(ocr, -0.1069)) * std::pow(pressure, -0.2889) / 100);
  // Menq (2003). With a curvature above 1, the stress would fall.
  if (family == BuiltInCurve::menq)
    return modified_hyperbola(0.12 * std::pow(uniformity, -0.6) *
                                  std::pow(pressure, 0.5 * std::pow(uniformity, -0.15)) / 100,
                              std::min(0.86 + 0.1 * std::log10(pressure), 1.),
                              0.55 * std::pow(uniformity, 0.1) * std::pow(1e3 * grain_size, -0.3) *
                                  std::pow(pressure, -0.08) / 100);
  if (family == BuiltInCurve::seed_idriss_sand)
    return between(seed_idriss, seed_idriss, 0);
  const PublishedTable *high = &vucetic_dobry[1];
  while (high != &vucetic_dobry.back() && high->plasticity_index < index)
    ++high;
  const PublishedTable &low = high[-1];
  return between(
      low, *high,
      std::min((index - low.plasticity_index) / (high->plasticity_index - low.plasticity_index), 1.));
}

} // namespace jiban
