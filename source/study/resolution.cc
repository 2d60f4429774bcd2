#include "study/resolution.h"

#include "study/softening.h"

#include <iomanip>

namespace jiban {

namespace {

std::string rounded(const double value) {
  return concat(std::setprecision(3), value);
}

} // namespace

double nodes_per_wavelength(const Discretization &discretization) {
  discretization.check();
  constexpr std::array<double, 2> tetrahedra = {31, 10};
  constexpr std::array<double, 8> hexahedra = {27, 10, 7, 6, 6, 5, 5, 5};
  return discretization.element == Element::tetrahedron ? tetrahedra[discretization.degree - 1]
                                                        : hexahedra[discretization.degree - 1];
}

double resolved_frequency(const Ground &ground, const unsigned int layer, const double strain) {
  const Layer &soil = ground.profile.layers[layer];
  const MeshPlan::LayerCells &cells = ground.plan->layers[layer];
  const Discretization &element = ground.plan->discretization;
  return element.degree * std::min(soil.vs / (nodes_per_wavelength(element) * cells.size),
                                   softened_resolution(soil, strain, element) / cells.height);
}

void warn_of_resolution(const SiteSettings &settings, const Site &site, const InputMotion &motion,
                        Warnings &warnings) {
  const Ground &ground = site.ground;
  const double time_step = site.time_step, highest_frequency = site.highest_frequency;
  unsigned int worst = 0;
  for (unsigned int layer = 1; layer + (ground.base_margin > 0 ? 1 : 0) < ground.profile.layers.size();
       ++layer)
    if (resolved_frequency(ground, layer) < resolved_frequency(ground, worst))
      worst = layer;
  const double resolved = resolved_frequency(ground, worst);
  const std::string limit = concat("The cells of layer '", ground.profile.layers[worst].name, "' resolve ",
                                   rounded(resolved), " Hz");

  if (resolved < 0.99 * highest_frequency)
    warnings.push_back(concat(limit, ", less than the highest frequency of ", highest_frequency,
                              " Hz. Lower Discretization/Cell size, or refine the mesh file."));
  if (!settings.mesh_file.empty() && resolved > 100 * highest_frequency)
    warnings.push_back(limit + ", far more than the waves need. The coordinates of Ground/Mesh file are read "
                               "as metres; if they are km, scale them by 1000.");
  if (const double share = motion.share_above(resolved); share > 0.1)
    warnings.push_back(concat(limit, ", and ", std::lround(100 * share),
                              " % of the input's squared acceleration lies above that. Use smaller cells, or "
                              "Input motion/Band pass."));
  if (const double share = motion.share_above(0.25 / time_step); share > 0.1)
    warnings.push_back(concat(std::lround(100 * share),
                              " % of the input's squared acceleration has periods of under four "
                              "time steps. Shorten Discretization/Time step."));
  if (const double followed = 1 / (steps_per_period * time_step); followed < 0.99 * highest_frequency)
    warnings.push_back(concat("The time step resolves ", rounded(followed),
                              " Hz, less than the highest frequency of ", highest_frequency,
                              " Hz. Shorten Discretization/Time step."));
}

Warnings softening_warnings(const SiteSettings &settings, const Site &site,
                            const std::vector<double> &peak_strains) {
  const Ground &ground = site.ground;
  const std::vector<Layer> &layers = ground.profile.layers;
  const auto modulus_ratio = [&](const unsigned int l) {
    return peak_strains[l] > 0 ? modulus_curve(layers[l])(peak_strains[l]) : 1;
  };
  const auto softened = [&](const unsigned int l) {
    return concat("Layer '", layers[l].name, "' reached a strain of ", rounded(peak_strains[l]),
                  ", where G/G0 is ", rounded(modulus_ratio(l)));
  };
  // Each warning is given once, for the layer where this is largest.
  const auto worst = [&](const auto &badness) {
    unsigned int found = 0;
    for (unsigned int l = 1; l < layers.size(); ++l)
      found = badness(l) > badness(found) ? l : found;
    return std::pair(found, badness(found));
  };
  Warnings warnings;

  const auto shortfall = [&](const unsigned int l) {
    const double resolved = resolved_frequency(ground, l, peak_strains[l]);
    // The strain of a slide is no wave's.
    return !layers[l].slides && resolved < 0.9 * resolved_frequency(ground, l)
               ? site.highest_frequency / resolved
               : 0;
  };
  if (const auto [l, factor] = worst(shortfall);
      0.75 * factor > 1 && settings.soil_method == SoilMethod::nonlinear)
    warnings.push_back(concat(
        softened(l), ", so the results hold only up to ", rounded(site.highest_frequency / factor),
        " Hz. To reach ", site.highest_frequency, " Hz, ",
        !settings.mesh_file.empty()
            ? concat("mesh it with cells of ", rounded(ground.plan->layers[l].height / factor), " m.")
        : settings.cell_size
            ? concat("set Discretization/Cell size to ", rounded(ground.plan->layers[l].height / factor), ".")
            : concat("set Discretization/Highest frequency to ", rounded(site.highest_frequency * factor),
                     ".")));

  // The stiffness term keeps acting on G0, so its share of the damping grows as G0/G.
  const double share = std::min(site.highest_frequency, ground.damping.band[1]) /
                       (ground.damping.band[0] + ground.damping.band[1]);
  const auto excess = [&](const unsigned int l) {
    return share * layers[l].damping * (1 / modulus_ratio(l) - 1);
  };
  if (const auto [l, more] = worst(excess); ground.damping.model == DampingModel::rayleigh && more > 0.02)
    warnings.push_back(concat(softened(l), ", so Rayleigh's stiffness term damps up to ",
                              rounded(share * layers[l].damping + more), " instead of ",
                              rounded(share * layers[l].damping),
                              ". Use constant Q, or raise the upper end of Damping/Band."));

  if (const auto [l, strain] = worst([&](const unsigned int k) {
        return layers[k].yields() && !layers[k].slides ? peak_strains[k] : 0;
      });
      strain > 0.05)
    warnings.push_back(concat(softened(l), ". A small-strain model",
                              layers[l].strength ? "" : " without a strength", " cannot be trusted there."));
  return warnings;
}

} // namespace jiban
