#include "study/summary_file.h"

#include "kernels/simd.h"
#include "soil/built_in_curves.h"
#include "study/resolution.h"
#include "study/scheme_choice.h"
#include "study/sublayers.h"

#include <jiban/base/machine.h>

#include <nlohmann/json.hpp>

namespace jiban {

namespace {

// It writes numbers that are not finite as null.
using Json = nlohmann::ordered_json;

/// Beyond this, the strain under a slope is that of a slide, and shortens no wave.
constexpr double sliding_strain = 0.01;

Json material(const Layer &layer) {
  return {{"name", layer.name}, {"vs", layer.vs}, {"vp", layer.vp}, {"density", layer.density}};
}

void add_ground(const Site &site, const Summary &summary, Json &json) {
  const Ground &ground = site.ground;
  const MeshPlan &plan = *ground.plan;
  const std::vector<Material> materials = ground.materials();
  double resolved = 1 / (steps_per_period * site.time_step);
  Json layers = Json::array();
  for (const ListedLayer &listed : listed_layers(ground)) {
    const unsigned int l = listed.typical();
    const Layer &layer = ground.profile.layers[l];
    double at_first = HUGE_VAL, softened = HUGE_VAL;
    for (unsigned int k = listed.first; k < listed.end; ++k) {
      at_first = std::min(at_first, resolved_frequency(ground, k));
      softened =
          std::min(softened,
                   resolved_frequency(ground, k,
                                      std::min(summary.peak_strains[k],
                                               ground.profile.layers[k].slides ? sliding_strain : HUGE_VAL)));
    }
    resolved = std::min(resolved, softened);
    layers.emplace_back(material(layer))
        .update({{"damping", layer.damping},
                 {"soil", soil_kind(layer)},
                 {"volumetric_strain",
                  site.has_column_solver ? Json() : Json(materials[l].averaged_volume ? "averaged" : "full")},
                 {"cells", std::llround(listed.cells.count)},
                 {"volume", listed.cells.volume},
                 {"mean_thickness", listed.cells.volume / (plan.widths[0] * plan.widths[1])},
                 {"cell_size", listed.cells.size},
                 {"cell_height", listed.cells.height},
                 {"resolved_frequency", at_first},
                 {"softened_frequency", softened},
                 {"peak_strain", layer.yields() ? Json(listed.largest(summary.peak_strains)) : Json()}});
  }

  constexpr std::array sides = {"free field", "periodic", "absorbing", "free"};
  constexpr std::array kinds = {"outcrop", "incident", "within", "surface"};
  const auto [east, north] = site.frame.origin;
  json.update({{"projection", site.frame.projection.name()},
               {"origin", site.frame.origin},
               {"size", site.frame.size},
               {"map_extent", {east, east + plan.widths[0], north, north + plan.widths[1]}},
               {"sides", sides[static_cast<unsigned int>(ground.sides)]},
               {"input_motion",
                {{"kind", site.excitation.motion_kind
                              ? Json(kinds[static_cast<unsigned int>(*site.excitation.motion_kind)])
                              : Json()},
                 {"scale", site.excitation.scale},
                 {"direction", site.excitation.direction ? Json(*site.excitation.direction) : Json()}}},
               {"damping",
                {{"model", ground.damping.model == DampingModel::rayleigh ? "Rayleigh" : "constant Q"},
                 {"band", ground.damping.band},
                 {"reference_frequency", ground.damping.reference_frequency}}},
               {"base_margin", ground.base_margin - plan.padding[2]},
               {"absorbing_layers", plan.padding},
               {"lowest_frequency", site.lowest_frequency},
               {"highest_frequency", site.highest_frequency},
               {"resolved_frequency", resolved},
               {"layers", layers},
               {"half_space", material(ground.profile.half_space)}});
}

Json describe_sources(const std::vector<PointSource> &sources) {
  double moment = 0;
  for (const PointSource &source : sources) {
    double square = 0;
    for (unsigned int c = 0; c < 6; ++c)
      square += (c < 3 ? 0.5 : 1) * source.moment[c] * source.moment[c];
    moment += std::sqrt(square);
  }
  return {{"count", sources.size()}, {"moment", moment}, {"magnitude", (std::log10(moment) - 9.1) / 1.5}};
}

Json describe_receivers(const Site &site, const Summary &summary) {
  Json receivers = Json::object();
  const std::vector<std::string> files = receiver_files("receivers", site.receivers);
  for (std::size_t r = 0; r < summary.receivers.size(); ++r) {
    const Receiver &receiver = site.receivers[r];
    const auto &[elevation, own, column, offset, static_stress] = summary.receivers[r];
    receivers[receiver.name] = {{"east", receiver.east},
                                {"north", receiver.north},
                                {"depth", receiver.depth},
                                {"elevation", elevation},
                                {"file", files[r]},
                                {"peak_acceleration", own.acceleration},
                                {"peak_acceleration_in_band", own.acceleration_in_band},
                                {"peak_velocity", own.velocity},
                                {"peak_displacement", own.displacement},
                                {"pga", own.pga},
                                {"pgv", own.pgv},
                                {"arias", own.arias},
                                {"si", own.si},
                                {"jma_intensity", own.jma_intensity},
                                {"ratio_to_1d", column ? Json{{"pga", own.pga / column->pga},
                                                              {"pgv", own.pgv / column->pgv},
                                                              {"si", own.si / column->si}}
                                                       : Json()}};
    if (site.gravity != Gravity::none)
      receivers[receiver.name].update({{"permanent_displacement", offset}, {"static_stress", static_stress}});
  }
  return receivers;
}

Json describe_solver(const Summary &summary) {
  Json levels = Json::array();
  for (const LevelReport &level : summary.levels)
    levels.push_back({{"operator", level.matrix},
                      {"smoother", level.smoother},
                      {"unknowns", level.unknowns},
                      {"seconds", level.seconds}});
  return {{"method", summary.method},
          {"predictor", summary.predictor},
          {"device", summary.device},
          {"bytes_to_and_from_device", summary.bytes_crossed},
          {"description", summary.solver_description},
          {"equilibrium_iterations", summary.statistics.equilibrium_iterations},
          {"iterations", summary.statistics.solver_iterations},
          {"levels", levels},
          {"step_cuts", summary.statistics.cuts}};
}

} // namespace

const char *soil_kind(const Layer &layer) {
  return !layer.yields()       ? "elastic"
         : layer.backbone      ? "Ramberg-Osgood"
         : layer.built_in      ? built_in_names[layer.built_in->family]
         : layer.curve.empty() ? "hyperbola"
                               : "curve";
}

std::string summary_json(const std::string &program, const Site &site, const Summary &summary,
                         const double memory, const Warnings &warnings) {
  Json json = {{"program", program},
               {"version", JIBAN_VERSION},
               {"failure", summary.failure.empty() ? Json() : Json(summary.failure)},
               {"unknowns", summary.unknowns},
               {"cells", summary.cells},
               {"element", summary.element},
               {"steps", summary.steps},
               {"time_step", site.time_step},
               {"ranks", summary.ranks},
               {"threads", thread_count()},
               {"simd_lanes", kernels::lanes<float>},
               {"seconds",
                {{"setup", summary.setup_seconds},
                 {"stepping", summary.stepping_seconds},
                 {"output", summary.output_seconds}}},
               {"peak_memory_bytes", std::llround(memory)},
               {"resumed_at", summary.resumed_at},
               {"solver", describe_solver(summary)}};
  add_ground(site, summary, json);
  if (!site.excitation.sources.empty())
    json["sources"] = describe_sources(site.excitation.sources);
  json["integrator"] = site.has_column_solver ? "1D solver" : name_of(site.integrator);
  if (site.gravity != Gravity::none) {
    json["gravity"] = {{"iterations", summary.static_iterations}, {"seconds", summary.static_seconds}};
    json["factor_of_safety"] = summary.factor_of_safety ? Json(*summary.factor_of_safety) : Json();
  }
  json["receivers"] = describe_receivers(site, summary);
  json["maps"] = Json::array();
  for (const auto &[name, unit, description, file, largest] : summary.maps)
    json["maps"].push_back(
        {{"name", name}, {"unit", unit}, {"description", description}, {"file", file}, {"max", largest}});
  for (const auto &[layer, peaks] : summary.stresses)
    json["stresses"].push_back({{"layer", site.ground.profile.layers[layer].name},
                                {"von_mises", peaks.von_mises},
                                {"tension", peaks.tension},
                                {"compression", peaks.compression}});
  for (const Summary::Section &section : summary.sections)
    json[section.name] = Json::parse(section.json);
  json["warnings"] = site.all_warnings();
  for (const std::string &warning : warnings)
    json["warnings"].push_back(warning);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace jiban
