#include "study/boundaries.h"

#include "study/duration.h"

#include <boost/algorithm/string/join.hpp>

#include <iomanip>

namespace jiban {

namespace {

constexpr unsigned int places_per_side = 12;

/// A surface that rises by less than this share of the finest cells scatters nothing that matters.
constexpr double level_share = 0.1;

/// The distance from the deepest uneven point to the base, in the half-space's wavelengths at the resonance
/// of the ground above that point. doc/verification.md has the errors that it leaves.
constexpr double clear_wavelengths = 0.25;

/// The free field of a side is that of level layers. Beyond this slope it is noticeably wrong.
constexpr double steepest_side = 0.1;

/// The elevation of the top of each layer at a place.
std::map<unsigned int, double> layer_tops(const MeshPlan &plan, const std::array<double, 2> &place) {
  std::map<unsigned int, double> tops;
  for (const MeshPlan::Row &row : plan.rows_at(place[0], place[1]))
    tops[row.layer] = row.top;
  return tops;
}

/// The steepest slope of the surface and the interfaces at one side, across it or along it.
double slope_at_side(const MeshPlan &plan, const unsigned int axis, const bool far) {
  const unsigned int other = 1 - axis, n_places = plan.uniform[other] ? 1 : places_per_side;
  double steepest = 0;
  for (unsigned int k = 0; k < n_places; ++k) {
    std::array<double, 2> place;
    place[axis] = plan.widths[axis] * (far ? 0.999 : 0.001);
    place[other] = plan.widths[other] * (k + 0.5) / n_places;
    const auto here = layer_tops(plan, place);
    for (const unsigned int direction : {axis, other}) {
      const double distance = plan.widths[direction] / 25;
      std::array<double, 2> next = place;
      next[direction] += direction == axis && far ? -distance : distance;
      for (const auto &[layer, top] : layer_tops(plan, next))
        if (const auto found = here.find(layer); found != here.end() && !plan.uniform[direction])
          steepest = std::max(steepest, std::abs(top - found->second) / distance);
    }
  }
  return steepest;
}

void warn_of_sloping_sides(const MeshPlan &plan, Warnings &warnings) {
  constexpr std::array names = {"west", "east", "south", "north"};
  std::vector<std::string> sides;
  for (unsigned int side = 0; side < 4; ++side)
    if (const double slope = plan.uniform[side / 2] ? 0 : slope_at_side(plan, side / 2, side % 2 == 1);
        slope > steepest_side)
      sides.push_back(
          concat(names[side], " side (", std::lround(std::atan(slope) * 180 / M_PI), " degrees)"));
  if (!sides.empty())
    warnings.push_back(
        concat("The model cuts a slope of the terrain or of a layer at its ", boost::join(sides, " and its "),
               ". The free field there takes the ground for level, so the results depend on where the "
               "model ends. Move the sides to level ground, with Ground/Origin and Ground/Size."));
}

void warn_of_forces(const SiteSettings &settings, const Site &site, Warnings &warnings) {
  const Ground &ground = site.ground;
  dealii::Tensor<1, 3> lasting;
  double total = 0;
  for (const PointSource &source : site.excitation.sources) {
    const dealii::Point<3> force(source.force[0], source.force[1], source.force[2]);
    if (force.norm() == 0)
      continue;
    total += force.norm();
    lasting += settings.time_function(site.excitation.n_steps() * site.time_step, source) * force;
    const auto rows =
        ground.plan->rows_at(std::clamp(source.east - site.frame.origin[0], 0., site.frame.size[0]),
                             std::clamp(source.north - site.frame.origin[1], 0., site.frame.size[1]));
    if (ground.rigid_base && !rows.empty() &&
        rows.back().top - source.depth < rows[0].bottom + 0.01 * (rows[0].top - rows[0].bottom)) {
      warnings.push_back(
          source.where +
          ": the force acts on the rigid base, so it moves nothing. Give it a smaller depth, or choose "
          "an Input motion/Kind other than within.");
      return;
    }
  }
  if (!ground.rigid_base && site.excitation.source_steps <= site.excitation.n_steps() &&
      lasting.norm() > 0.01 * total)
    warnings.push_back(
        concat("A force of ", std::setprecision(3), lasting.norm(),
               " N stays on, and the dashpots of the base hold no lasting load, so the whole model "
               "drifts for ever. Set Source/Time function to pulse or ricker, or make the base rigid "
               "with Input motion/Kind = within."));
}

/// When a shear wave of the sources could at the earliest reach a receiver by way of a side or the base.
double earliest_echo(const Site &site) {
  const auto [west, south] = site.frame.origin;
  const std::vector<MeshPlan::Row> rows =
      site.ground.plan->rows_at(site.frame.size[0] / 2, site.frame.size[1] / 2);
  const std::array<std::pair<unsigned int, double>, 5> mirrors = {
      {{0, west},
       {0, west + site.frame.size[0]},
       {1, south},
       {1, south + site.frame.size[1]},
       {2, rows.back().top - rows.front().bottom}}};
  const double speed = fastest_shear_speed(site.ground);
  double earliest = HUGE_VAL;
  for (const PointSource &source : site.excitation.sources)
    for (const auto &[axis, coordinate] : mirrors) {
      dealii::Point<3> image(source.east, source.north, source.depth);
      image[axis] = 2 * coordinate - image[axis];
      for (const Receiver &receiver : site.receivers)
        earliest = std::min(
            earliest, source.onset + image.distance({receiver.east, receiver.north, receiver.depth}) / speed);
    }
  return earliest;
}

} // namespace

double needed_base_margin(const Relief &relief, const std::vector<std::vector<double>> &columns,
                          const Profile &profile) {
  double finest = HUGE_VAL;
  for (const Relief::Layer &layer : relief.layers)
    finest = std::min(finest, layer.cell_size);

  double deepest_uneven = HUGE_VAL, lowest = HUGE_VAL;
  for (std::size_t l = 0; l < relief.layers.size(); ++l) {
    const auto [low, high] = std::minmax_element(columns.begin(), columns.end(),
                                                 [l](const auto &a, const auto &b) { return a[l] < b[l]; });
    lowest = (*low)[l];
    deepest_uneven = (*high)[l] - lowest > level_share * finest ? lowest : deepest_uneven;
  }
  if (deepest_uneven == HUGE_VAL)
    return 0;

  double travel_time = 0;
  for (const std::vector<double> &z : columns) {
    double time = std::max(z.back() - deepest_uneven, 0.) / profile.half_space.vs;
    for (std::size_t l = 0; l + 1 < z.size(); ++l)
      time += std::max(z[l] - std::max(z[l + 1], deepest_uneven), 0.) / profile.layers[l].vs;
    travel_time = std::max(travel_time, time);
  }
  // Farther away than the model is wide, the base matters less than the sides.
  const double clearance = std::min(clear_wavelengths * 4 * travel_time * profile.half_space.vs,
                                    std::max(relief.size[0], relief.size[1]));
  const double margin = clearance - (deepest_uneven - lowest);
  return margin < finest / 2 ? 0 : finest * std::ceil(margin / finest);
}

Absorbing needed_absorbing_layers(const SiteSettings &settings, const Site &site) {
  if (site.integrator != Integrator::explicit_steps || !settings.mesh_file.empty() ||
      settings.device.device != Device::cpu)
    return Absorbing::none;
  return !site.excitation.sources.empty() && earliest_echo(site) < site.excitation.n_steps() * site.time_step
             ? Absorbing::all
             : Absorbing::none;
}

void warn_of_boundaries(const SiteSettings &settings, const Site &site, Warnings &warnings) {
  if (site.excitation.motion_kind && !site.is_column() && site.ground.sides == Sides::absorbing)
    warnings.emplace_back(
        "Absorbing sides drain the wave of the record, so the whole model moves too little. Set "
        "Ground/Sides = free field.");
  if (site.excitation.motion_kind && site.ground.sides == Sides::free_field)
    warn_of_sloping_sides(*site.ground.plan, warnings);
  warn_of_forces(settings, site, warnings);
}

} // namespace jiban
