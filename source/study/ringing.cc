#include "study/ringing.h"

#include "study/resolution.h"

namespace jiban {

namespace {

/// With this damping ratio, ringing hardly raises a peak.
constexpr double enough_damping = 0.05;

/// The highest circular frequency of a layer's rows of cells, or zero if the layer does not ring.
double ringing_frequency(const Ground &ground, const std::vector<Material> &materials, const unsigned int l) {
  const Layer &layer = ground.profile.layers[l];
  if (!layer.yields() || ground.plan->layers[l].count == 0)
    return 0;
  const double omega =
      std::sqrt(15.) * ground.plan->discretization.degree * layer.vs / ground.plan->layers[l].height;
  return materials[l].beta * omega / 2 < enough_damping ? omega : 0;
}

} // namespace

double default_spectral_radius(const Site &site) {
  constexpr double at_default_step = 0.2;
  const std::vector<Material> materials = site.ground.materials();
  bool rings = false;
  for (unsigned int l = 0; l < materials.size(); ++l)
    rings = rings || ringing_frequency(site.ground, materials, l) > 0;
  if (!rings)
    return SteppingSettings().spectral_radius;
  // Shorter steps keep the dissipation of the default one, as far as they can.
  const double shortening = std::max(1., 1 / (steps_per_period * site.highest_frequency * site.time_step));
  return std::round(100 * dissipation_of(std::min(shortening * dissipation_of(at_default_step), 1.))) / 100;
}

Warnings ringing_warnings(const SiteSettings &settings, const Site &site,
                          const std::vector<double> &peak_strains) {
  // Fitted to refinements of yielding columns.
  constexpr double least_dissipation = 0.55, least_softening = 0.6;
  const std::vector<Material> materials = site.ground.materials();
  for (unsigned int l = 0;
       l < materials.size() && !site.has_column_solver && (settings.time_step || settings.spectral_radius);
       ++l) {
    const Layer &layer = site.ground.profile.layers[l];
    const double omega = ringing_frequency(site.ground, materials, l);
    if (omega > 0 && peak_strains[l] > 0 && modulus_curve(layer)(peak_strains[l]) < least_softening &&
        dissipation_of(site.stepping.spectral_radius) * site.time_step * omega < least_dissipation)
      return {concat(
          "The time steps hardly damp the ringing of the cells in layer '", layer.name,
          "', so the peak acceleration may be too high. Leave Discretization/Time step and Spectral radius "
          "empty, or refine the cells along with the step.")};
  }
  return {};
}

} // namespace jiban
