#include "soil/overburden.h"

#include <algorithm>
#include <cmath>

namespace jiban {

namespace {

constexpr double gravity = 9.80665, water_density = 1000;

} // namespace

void Overburden::add(const unsigned int layer, const double density, const double thickness) {
  const double top = strata.empty() ? 0 : strata.back().bottom;
  if (strata.empty() || strata.back().layer != layer)
    strata.push_back({layer, density, top, top});
  strata.back().bottom += thickness;
}

double Overburden::pore_pressure(const double depth) const {
  return gravity * water_density * std::max(depth - std::max(water_table, 0.), 0.);
}

double Overburden::total_stress(const double depth) const {
  double mass = 0;
  for (const Stratum &stratum : strata)
    mass += stratum.density * (std::clamp(depth, stratum.top, stratum.bottom) - stratum.top);
  return gravity * mass;
}

double Overburden::effective_stress(const double depth) const {
  return std::max(total_stress(depth) - pore_pressure(depth), 0.);
}

Burial Overburden::burial(const unsigned int layer, const double depth) const {
  Burial result{effective_stress(depth), 0.5, depth > water_table, total_stress(depth)};
  double least = HUGE_VAL;
  for (const auto &[own, density, top, bottom] : strata)
    if (const double nearest = std::clamp(depth, top, bottom);
        own == layer && std::abs(nearest - depth) < least) {
      least = std::abs(nearest - depth);
      result.share = (nearest - top) / (bottom - top);
    }
  return result;
}

} // namespace jiban
