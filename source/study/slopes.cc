#include "study/slopes.h"

#include "base/text_names.h"
#include "dynamics/ground_weight.h"
#include "output/depth_profile.h"
#include "study/sublayers.h"

#include <iomanip>

namespace jiban {

namespace {

/// Soil that has a strength gets its static stresses under more than the first slope. Under more than the
/// second, soil without one is worth a warning.
constexpr double least_slope = 0.01, noticeable_slope = 0.1;

/// The steepest slope of the surface above each layer.
std::vector<double> slopes_above(const MeshPlan &plan) {
  const unsigned int n = plan.uniform[0] || plan.uniform[1] ? 512 : 64;
  const std::vector<std::array<double, 2>> places = lattice_places(plan, n);
  std::vector<std::vector<MeshPlan::Row>> columns;
  std::vector<double> slopes(plan.layers.size());
  for (const auto &[x, y] : places) {
    const std::size_t own = columns.size();
    columns.push_back(plan.rows_at(x, y));
    for (const std::size_t back : {std::size_t(own % n > 0 ? 1 : 0), std::size_t(own >= n ? n : 0)}) {
      const std::size_t other = own - back;
      if (back == 0 || columns[own].empty() || columns[other].empty())
        continue;
      const double slope = std::abs(columns[own].back().top - columns[other].back().top) /
                           std::hypot(x - places[other][0], y - places[other][1]);
      for (const std::size_t k : {own, other})
        for (const MeshPlan::Row &row : columns[k])
          slopes[row.layer] = std::max(slopes[row.layer], slope);
    }
  }
  return slopes;
}

/// The least strength over the static shear. A curve without a strength may still be too weak.
void check_infinite_slope(Site &site, Faults &faults) {
  const std::vector<MeshPlan::Row> rows = site.ground.plan->rows_at(0, 0);
  const Overburden overburden = overburden_at(site.ground, rows, 0, 0);
  double least = HUGE_VAL;
  std::string where;
  for (const auto &[layer, bottom, top] : rows)
    for (const double depth : {rows.back().top - bottom, rows.back().top - top})
      if (const Layer soil = site.ground.profile.layers[layer].at(overburden.burial(layer, depth));
          depth > 0 && soil.yields()) {
        const double factor =
            soil.shear_strength().value_or(backbone_stress(soil, 0.1)) / soil.static_shear();
        if (soil.strength)
          site.safety_of_tilt = std::min(factor, site.safety_of_tilt.value_or(factor));
        where = factor < least ? concat(depth, " m deep in layer ", excerpt(soil.name)) : where;
        least = std::min(least, factor);
      }
  if (least < 1)
    faults.add(concat("The ground cannot stand under its own weight: the infinite slope slides ", where,
                      ", where its factor of safety is ", std::setprecision(3), least,
                      ". Check Ground/Tilt, the strengths and the water table."));
}

void tilt_layers(const SiteSettings &settings, Site &site, const std::array<double, 2> &fall,
                 Faults &faults) {
  const auto refuse = [&](const bool applies, const char *text) {
    if (applies)
      faults.add(concat("Ground/Tilt ", text));
  };
  refuse(!settings.terrain.empty() || !settings.mesh_file.empty() || !settings.water_raster.empty() ||
             std::any_of(site.ground.profile.layers.begin(),
                         site.ground.profile.layers.end() - (site.ground.base_margin > 0 ? 1 : 0),
                         [](const Layer &layer) { return layer.thickness == 0; }),
         "is for flat layers and a level water table. Remove it, or the terrain, the rasters and the mesh "
         "file.");
  refuse(settings.gravity == false, "acts through gravity. Remove it, or Ground/Gravity = false.");
  refuse(settings.soil_method == SoilMethod::equivalent_linear,
         "needs soil that can slide. Set Soil/Method = nonlinear.");
  refuse(settings.motion.kind == MotionKind::surface,
         "does not go with a deconvolution. Deconvolve the record on level ground first.");
  const double length = std::hypot(1., fall[0], fall[1]);
  for (Layer &layer : site.ground.profile.layers)
    layer.incline = {fall[0] / length, fall[1] / length};
  check_infinite_slope(site, faults);
}

} // namespace

void plan_gravity(const SiteSettings &settings, Site &site, Faults &faults) {
  std::vector<Layer> &layers = site.ground.profile.layers;
  const auto [east, north] = settings.tilt.value_or(std::array<double, 2>{});
  const std::array<double, 2> fall = {std::tan(east * M_PI / 180), std::tan(north * M_PI / 180)};
  const bool is_tilted = east != 0 || north != 0,
             matters = settings.gravity == true || settings.finds_safety ||
                       std::any_of(layers.begin(), layers.end(), std::mem_fn(&Layer::yields));
  const std::vector<double> slopes = is_tilted || !matters
                                         ? std::vector(layers.size(), std::hypot(fall[0], fall[1]))
                                         : slopes_above(*site.ground.plan);
  site.has_slope = is_tilted || *std::max_element(slopes.begin(), slopes.end()) > least_slope;

  const Layer *sliding = nullptr, *unbreakable = nullptr;
  for (std::size_t l = layers.size(); l-- > 0;) {
    sliding = layers[l].yields() && layers[l].strength && slopes[l] > least_slope ? &layers[l] : sliding;
    unbreakable = layers[l].yields() && !layers[l].strength && slopes[l] > (is_tilted ? 0 : noticeable_slope)
                      ? &layers[l]
                      : unbreakable;
  }
  if (settings.gravity.value_or(sliding != nullptr || is_tilted || settings.finds_safety))
    site.gravity = is_tilted || site.is_column() ? Gravity::analytic : Gravity::solved;
  if (unbreakable != nullptr && settings.gravity != false)
    site.warnings.push_back(
        concat("Layer ", excerpt(unbreakable->name),
               " yields under a slope but has no strength, so it cannot slide. Give it one, "
               "or set Ground/Gravity = false if only the shaking matters."));
  if (settings.finds_safety && settings.gravity == false)
    faults.add("Output/Factor of safety needs gravity. Remove it, or Ground/Gravity = false.");

  if (is_tilted)
    tilt_layers(settings, site, fall, faults);
  else if (site.gravity == Gravity::none || !site.has_slope)
    check_strengths(site.ground, settings.profile, faults);
  for (Layer &layer : layers)
    layer.slides = site.gravity != Gravity::none && site.has_slope && layer.strength;
  if (settings.device.device != Device::cpu && (is_tilted || site.gravity == Gravity::solved))
    faults.add("Solver/Device: the GPU's code does not cover gravity. Set Solver/Device = cpu, or "
               "Ground/Gravity = false.");
}

} // namespace jiban
