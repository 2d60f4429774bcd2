#include "soil/built_in_curves.h"

#include <algorithm>
#include <cmath>

namespace jiban {

namespace {

constexpr double vp_of_water = 1500;

} // namespace

Layer Layer::at(const Burial &burial) const {
  Layer soil = *this;
  if (bottom_speeds) {
    soil.vs += burial.share * ((*bottom_speeds)[0] - vs);
    soil.vp += burial.share * ((*bottom_speeds)[1] - vp);
    soil.bottom_speeds.reset();
  }
  if (vp_is_assumed && burial.is_saturated)
    soil.vp = std::max(soil.vp, vp_of_water);
  const double normal_share = std::sqrt(1 - incline[0] * incline[0] - incline[1] * incline[1]);
  soil.effective_stress = std::max(normal_share * burial.effective_stress, least_effective_stress);
  soil.total_stress = burial.total_stress;
  if (damping_follows_curve)
    soil.damping = built_in_curves(soil).least_damping;
  return soil;
}

bool Layer::depends_on_stress() const {
  return (built_in &&
          (built_in->family == BuiltInCurve::darendeli || built_in->family == BuiltInCurve::menq)) ||
         (strength && strength->friction_angle > 0) || (yields() && incline != std::array<double, 2>{});
}

std::optional<double> Layer::shear_strength() const {
  return strength ? std::optional(strength->cohesion + effective_stress * std::tan(strength->friction_angle))
                  : std::nullopt;
}

// The loss of the P-wave modulus is the sum of those of its bulk and shear parts, and neither can be
// negative.
double Layer::bulk_damping() const {
  if (!damping_p)
    return damping;
  const double shear_share = 4. / 3 * std::pow(vs / vp, 2);
  return std::clamp((*damping_p - shear_share * damping) / (1 - shear_share), 0., 0.49);
}

} // namespace jiban
