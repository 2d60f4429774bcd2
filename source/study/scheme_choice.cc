#include "study/scheme_choice.h"

#include "study/cost.h"
#include "study/read_ground.h"
#include "study/resolution.h"

namespace jiban {

namespace {

/// Hexahedra must promise to leave less than this share of the cost, as the estimates are rough.
constexpr double worthwhile_share = 0.8;

/// Why the settings mean implicit steps on any ground, or nothing.
std::string wish_for_implicit_steps(const SiteSettings &settings) {
  if (settings.element == Element::discontinuous_hexahedron)
    return "for discontinuous hexahedra";
  const bool is_given = settings.chooses_a_solver() || settings.tolerance ||
                        settings.stepping.iteration_limit != SteppingSettings().iteration_limit;
  return is_given ? "for the given settings of the solver" : "";
}

bool yields(const Site &site) {
  const std::vector<Layer> &layers = site.ground.profile.layers;
  return std::any_of(layers.begin(), layers.end(), [](const Layer &layer) { return layer.yields(); });
}

bool is_flat(const Site &site) {
  const std::vector<Layer> &layers = site.ground.profile.layers;
  return std::all_of(layers.begin(), layers.end(), [&](const Layer &layer) {
    return layer.thickness > 0 || (site.ground.base_margin > 0 && layer.row == layers.back().row);
  });
}

/// Into how many default steps that of the output would divide.
double default_steps(const SiteSettings &settings, const Site &site) {
  return steps_per_period * settings.highest_frequency * site.time_step;
}

// Local steps add a mass that grows with the elastic stiffness and the square of the step, and softened soil
// feels that more.
double needed_explicit_steps(const SiteSettings &settings, const Site &site) {
  return std::max(1., std::ceil((yields(site) ? 2 : 1) * default_steps(settings, site) - 1e-6));
}

// The diagonal mass of tetrahedra slows waves by about 1 % at the highest frequency. The dissipation that
// default implicit steps need in yielding soil slows them more, however far they travel.
std::string doubt_of_tetrahedra(const SiteSettings &settings, const Site &site) {
  if (site.ground.plan->discretization.element != Element::tetrahedron)
    return {};
  const std::string where = !settings.mesh_file.empty() || settings.cell_size ? "on given cells"
                            : !yields(site)                                   ? "in elastic ground"
                            : default_steps(settings, site) < 0.99            ? "with short steps"
                                                                              : "";
  return where.empty() ? "" : "as the consistent mass of tetrahedra is the more accurate " + where;
}

void take_explicit_steps(const SiteSettings &settings, Site &site) {
  site.integrator = Integrator::explicit_steps;
  site.stepping.longest_explicit_step = site.ground.damping.time_step =
      site.time_step / needed_explicit_steps(settings, site);
}

double work_of(const Site &site) {
  return work_per_step(site, count_explicit_steps(site));
}

} // namespace

Site choose_scheme(const SiteSettings &settings, const std::optional<AreaOfInterest> &area,
                   const double time_step, const Absorbing absorbing, const ShakingPeaks &peaks) {
  if (settings.takes_column_solver()) {
    Site site =
        read_ground(settings, {{Element::hexahedron, 1}, false, Absorbing::none}, area, time_step, peaks);
    site.integrator = Integrator::explicit_steps;
    return site;
  }
  if (absorbing != Absorbing::none && settings.integrator == Integrator::implicit_steps)
    throw InputError(
        "Ground/Absorbing layers need explicit steps. Remove them, or Discretization/Integrator.");
  const bool asks_for_explicit =
      settings.integrator == Integrator::explicit_steps || absorbing != Absorbing::none;
  if (absorbing != Absorbing::none && settings.device.device != Device::cpu)
    throw InputError("Solver/Device: the GPU's code does not cover absorbing layers. Set Ground/Absorbing "
                     "layers = false, or Solver/Device = cpu.");
  if (asks_for_explicit && settings.element == Element::discontinuous_hexahedron)
    throw InputError(
        "Explicit steps do not go with discontinuous hexahedra, and Discretization/Integrator, "
        "Ground/Absorbing layers or the checkpoint asks for them. Remove that setting, or start a "
        "run of implicit steps.");
  const std::string wish = wish_for_implicit_steps(settings);
  const bool may_be_explicit = asks_for_explicit || (!settings.integrator && wish.empty());

  const Discretization named{settings.element.value_or(Element::tetrahedron), settings.degree.value_or(2)};
  Site site =
      read_ground(settings, {named, may_be_explicit, absorbing, asks_for_explicit}, area, time_step, peaks);
  if (!may_be_explicit) {
    site.scheme_reason = settings.integrator ? "" : wish;
    return site;
  }

  const double implicit_work = work_per_step(site, 0);
  const std::string doubt =
      site.is_column() ? "as a column costs little" : doubt_of_tetrahedra(settings, site);
  if (asks_for_explicit ||
      (doubt.empty() && work_per_step(site, needed_explicit_steps(settings, site)) < implicit_work)) {
    take_explicit_steps(settings, site);
  } else {
    if (named.element != Element::tetrahedron && settings.mesh_file.empty())
      site = read_ground(settings, {named, false, absorbing}, area, time_step, peaks);
    site.scheme_reason = doubt.empty() ? "as the cells are too stiff for explicit steps to pay" : doubt;
  }

  if (!settings.element && !settings.degree && !settings.cell_size && settings.mesh_file.empty() &&
      settings.terrain.empty() && settings.device.device == Device::cpu && is_flat(site) &&
      !site.is_column()) {
    double least = asks_for_explicit && !doubt.empty() ? HUGE_VAL : worthwhile_share * work_of(site);
    for (const unsigned int degree : {4, 3, 2}) {
      Site other =
          read_ground(settings, {{Element::hexahedron, degree}, true, absorbing}, area, time_step, peaks);
      take_explicit_steps(settings, other);
      if (work_of(other) < least) {
        least = work_of(other);
        site = std::move(other);
      }
    }
  }
  if (site.integrator == Integrator::explicit_steps)
    site.scheme_reason = concat("for about ", std::lround(100 * work_of(site) / implicit_work),
                                " % of the cost of implicit steps on ", named.name());
  return site;
}

const char *name_of(const Integrator integrator) {
  return integrator == Integrator::explicit_steps ? "explicit" : "implicit";
}

} // namespace jiban
