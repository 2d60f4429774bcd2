#include "signal/horizontal.h"
#include "study/boundaries.h"
#include "study/cost.h"
#include "study/duration.h"
#include "study/idle_settings.h"
#include "study/memory.h"
#include "study/placement.h"
#include "study/records.h"
#include "study/resolution.h"
#include "study/ringing.h"
#include "study/scheme_choice.h"
#include "study/sublayers.h"

#include <jiban/parallel/collective.h>

namespace jiban {

namespace {

constexpr double default_snapshots = 50, most_map_periods = 30;

std::size_t steps_per_snapshot(const SiteSettings &settings, const Site &site) {
  if (settings.snapshot_every == 0. || site.has_column_solver)
    return 0;
  const double steps =
      std::max(1., std::round(settings.snapshot_every ? *settings.snapshot_every / site.time_step
                                                      : count_likely_steps(site) / default_snapshots));
  if (site.excitation.least_steps / steps > Excitation::most_snapshots)
    throw InputError(concat("Output/Snapshot every: that makes ",
                            std::floor(site.excitation.least_steps / steps), " snapshots, and the limit is ",
                            Excitation::most_snapshots, ". Raise it."));
  return static_cast<std::size_t>(steps);
}

std::vector<unsigned int> find_stress_layers(const std::string &list, const Profile &profile) {
  std::vector<unsigned int> found;
  const bool is_one_name = std::any_of(profile.layers.begin(), profile.layers.end(), [&](const Layer &layer) {
    return normalize_name(layer.name) == normalize_name(list);
  });
  for (const std::string &name :
       is_one_name ? std::vector{list} : split(list, list.find(';') == std::string::npos ? ',' : ';')) {
    const std::size_t before = found.size();
    for (unsigned int l = 0; l < profile.layers.size(); ++l)
      if (normalize_name(profile.layers[l].name) == normalize_name(name) && !profile.layers[l].yields())
        found.push_back(l);
    if (!name.empty() && found.size() == before)
      throw InputError(concat("Output/Stress layers: '", name,
                              "' is not an elastic layer of the model. Name one from "
                              "Ground/Profile; in yielding soil, receivers give the stress."));
  }
  return found;
}

void list_input_files(const SiteSettings &settings, Site &site) {
  site.input_files = {{"Ground/Profile", settings.profile},
                      {"Ground/Terrain", settings.terrain},
                      {"Ground/Mesh file", settings.mesh_file},
                      {"Ground/Water table", settings.water_raster},
                      {"Input motion/Target spectrum", settings.target_spectrum},
                      {"Output/Receivers", settings.receivers}};
  for (const ListedLayer &listed : listed_layers(site.ground)) {
    const Layer &layer = site.ground.profile.layers[listed.first];
    for (const std::filesystem::path &file :
         {layer.curve_file, layer.bottom_raster, layer.depth_raster, layer.thickness_raster})
      site.input_files.emplace_back("Ground/Profile", file);
  }
}

bool has_rasters(const SiteSettings &settings, const Site &site) {
  return !settings.terrain.empty() || !settings.water_raster.empty() ||
         (settings.mesh_file.empty() && !site.ground.profile.is_flat());
}

/// A section or a column repeats the rasters' ground at its origin, whatever they hold at a receiver.
void warn_of_moved_receivers(Site &site) {
  for (const Receiver &receiver : site.receivers)
    for (unsigned int axis = 0; axis < 2; ++axis)
      if (site.frame.size[axis] == 0 &&
          std::abs((axis == 0 ? receiver.east : receiver.north) - site.frame.origin[axis]) > 0.5) {
        site.warnings.push_back(concat("Receiver '", receiver.name,
                                       "' is not on the section or column, and gets the ground at ",
                                       axis == 0 ? "east " : "north ", std::llround(site.frame.origin[axis]),
                                       ". Set Ground/Origin so that the model passes through it."));
        return;
      }
}

/// An error in a step's increment reaches the acceleration divided by the step, so short steps need more
/// digits. So does a structure in soil: its nodes are so light that their forces hardly count in the
/// residual.
double default_tolerance(const SiteSettings &settings, const Site &site) {
  const std::vector<Layer> &layers = site.ground.profile.layers;
  const auto [softest, stiffest] = std::minmax_element(
      layers.begin(), layers.end(), [](const Layer &a, const Layer &b) { return a.vs < b.vs; });
  const bool may_hold_structure = !settings.mesh_file.empty() && stiffest->vs > 10 * softest->vs;
  return std::clamp(1e-4 * site.time_step, 1e-11, 1e-6) / (may_hold_structure ? 10 : 1);
}

/// Vp plays no part in a column that is shaken sideways.
void refuse_assumed_vp(const SiteSettings &settings, const Site &site) {
  const auto is_vertical = [](const TimeStepper::Acceleration &sample) { return sample[2] != 0; };
  if (site.ground.water_table ||
      (site.is_column() &&
       std::none_of(site.excitation.record.begin(), site.excitation.record.end(), is_vertical)))
    return;
  std::vector<Layer> layers = site.ground.profile.layers;
  if (!site.ground.rigid_base)
    layers.push_back(site.ground.profile.half_space);
  for (const Layer &layer : layers)
    if (layer.vp_is_assumed)
      throw InputError(
          concat(settings.profile.string(), ": layer ", excerpt(layer.name),
                 " has no vp or poisson_ratio, and only a column without vertical motion can do without. "
                 "Give one of them for each layer, or give Ground/Water table."));
}

/// Equivalent linear soil and random profiles need the 1D solver.
void check_method(const SiteSettings &settings, Faults &faults) {
  const char *const wish = settings.soil_method == SoilMethod::equivalent_linear
                               ? "Soil/Method = equivalent linear"
                           : settings.variation.profiles > 0 ? "Variation/Profiles"
                                                             : nullptr;
  if (wish != nullptr && !settings.takes_column_solver())
    faults.add(concat(
        wish, " is for columns only. Run ground_amplification with Ground/Size = 0, 0, or remove it."));
  else if (wish != nullptr && settings.damping.model == DampingModel::rayleigh)
    faults.add(concat(wish, " needs Damping/Model = constant Q. Remove one of them."));
}

void excite(const SiteSettings &settings, const MotionSettings &record, Site &site) {
  Excitation &excitation = site.excitation = {};
  const InputMotion motion = read_input_motion(settings, record, site);
  if (motion.duration() > 0)
    excitation.motion_kind = motion.kind();
  if (!settings.sources.empty())
    excitation.sources = read_site_sources(settings, site);
  plan_steps(settings, motion, site);
  excitation.direction = excitation.sources.empty() ? only_direction(excitation.record) : std::nullopt;
  refuse_assumed_vp(settings, site);
  warn_of_boundaries(settings, site, excitation.warnings);
  warn_of_idle_settings(settings, site, excitation.warnings);
  warn_of_resolution(settings, site, motion, excitation.warnings);
  excitation.steps_per_snapshot = steps_per_snapshot(settings, site);
  const auto &[east, north, up] = record.records;
  excitation.input_files = {{"Input motion/East", east.file},
                            {"Input motion/North", north.file},
                            {"Input motion/Up", up.file},
                            {"Source/Table", settings.sources}};
}

Site read_files(const SiteSettings &settings, const std::optional<AreaOfInterest> &area,
                const Absorbing absorbing, const unsigned int n_ranks) {
  const double time_step = settings.time_step.value_or(1 / (steps_per_period * settings.highest_frequency));
  const Stopwatch since_reading;
  Faults faults;
  check_method(settings, faults);
  const RecordSurvey records = survey_records(settings, time_step, faults);
  Site site;
  faults.attempt([&] {
    site = choose_scheme(settings, area, time_step, absorbing, records.peaks);
    site.receivers = read_site_receivers(settings.receivers, site);
  });
  faults.refuse();
  site.suite = records.suite;
  site.target = records.target;
  site.warnings.insert(site.warnings.end(), records.warnings.begin(), records.warnings.end());
  site.stepping.spectral_radius = settings.spectral_radius.value_or(default_spectral_radius(site));
  site.stepping.tolerance = settings.tolerance.value_or(default_tolerance(settings, site));

  if (settings.periods.empty())
    throw InputError("Output/Periods: it is empty. Give at least one period, or leave the parameter out.");
  if (settings.map_periods.size() > most_map_periods)
    throw InputError(concat("Output/Map periods: the limit is ", most_map_periods, " periods. Give fewer."));
  if (has_rasters(settings, site))
    warn_of_moved_receivers(site);
  site.stress_layers = find_stress_layers(settings.stress_layers, site.ground.profile);
  list_input_files(settings, site);
  if (site.suite.empty())
    excite(settings, settings.motion, site);
  for (auto record = site.suite.rbegin(); record != site.suite.rend(); ++record)
    faults.attempt([&] { excite(settings, settings.motion.for_record(*record), site); }, about(*record));
  faults.refuse();
  site.excitation.since_reading = since_reading;
  site.memory_estimate = estimate_memory(settings, site, n_ranks);
  site.time_estimate = estimate_seconds(site, n_ranks);
  return site;
}

} // namespace

InputFiles Site::all_input_files() const {
  InputFiles all = input_files;
  all.insert(all.end(), excitation.input_files.begin(), excitation.input_files.end());
  return all;
}

Warnings Site::all_warnings() const {
  Warnings all = warnings;
  all.insert(all.end(), excitation.warnings.begin(), excitation.warnings.end());
  return all;
}

void read_excitation(const SiteSettings &settings, Site &site, MPI_Comm communicator) {
  collectively(communicator, [&] {
    if ((settings.motion.kind == MotionKind::within) != site.ground.rigid_base)
      throw InputError(
          "Input motion/Kind: the model has a rigid base for within, and an absorbing one for the "
          "other kinds. Set up another model for this record.");
    excite(settings, settings.motion, site);
  });
}

Site read_site(const SiteSettings &settings, Parameters &parameters, MPI_Comm communicator,
               const std::optional<AreaOfInterest> &area) {
  Site site;
  collectively(communicator, [&] {
    const unsigned int n_ranks = dealii::Utilities::MPI::n_mpi_processes(communicator);
    site = read_files(settings, area, settings.absorbing_layers.value_or(Absorbing::none), n_ranks);
    if (!settings.absorbing_layers)
      if (const Absorbing needed = needed_absorbing_layers(settings, site); needed != Absorbing::none)
        site = read_files(settings, area, needed, n_ranks);
  });
  refuse_if_beyond_memory(site.memory_estimate, estimate_unknowns(site.ground), communicator);
  if (settings.device.device != Device::cpu && settings.hexahedral_coarse_levels)
    throw InputError("Solver/Device: the GPU's code does not cover hexahedral coarse levels. Set "
                     "Solver/Coarse levels = automatic, or Solver/Device = cpu.");
  if (!site.has_column_solver)
    check_device(settings.device, site.ground.plan->discretization, settings.solver, settings.stepping,
                 communicator);

  if (site.excitation.sources.empty() && normalize_name(parameters.value("Source/Time function")) != "cosine")
    site.excitation.warnings.emplace_back("Source/Time function has no effect without Source/Table.");

  if (!area && !has_rasters(settings, site) && !settings.input_projection.empty())
    site.warnings.emplace_back("Ground/Input projection has no effect: it is for rasters and footprints. A "
                               "mesh file is in Ground/Projection.");

  parameters.set_effective("Ground/Projection", site.frame.projection.definition());
  if (settings.mesh_file.empty()) {
    parameters.set_effective("Ground/Origin", site.frame.origin);
    parameters.set_effective("Ground/Size", site.frame.size);
  }
  parameters.set_effective("Discretization/Time step", site.time_step);
  parameters.set_effective("Damping/Band", site.ground.damping.band);
  if (site.has_column_solver)
    return site;
  const auto [element, degree] = site.ground.plan->discretization;
  parameters.set_effective("Discretization/Element", element == Element::tetrahedron ? "tetrahedron"
                                                     : element == Element::hexahedron
                                                         ? "hexahedron"
                                                         : "discontinuous hexahedron");
  parameters.set_effective("Discretization/Degree", degree);
  parameters.set_effective("Discretization/Integrator", name_of(site.integrator));
  parameters.set_effective("Discretization/Spectral radius", site.stepping.spectral_radius);
  parameters.set_effective("Solver/Tolerance", site.stepping.tolerance);
  const auto [east, north, down] = site.ground.plan->padding;
  parameters.set_effective("Ground/Base margin", site.ground.base_margin - down);
  parameters.set_effective("Ground/Absorbing layers", east + north > 0 ? "true"
                                                      : down > 0       ? "base"
                                                                       : "false");
  return site;
}

} // namespace jiban
