#include "crust.h"

#include <jiban/study/common_parameters.h>

#include <deal.II/base/bounding_box.h>

namespace crust {

namespace {

using jiban::InputError;
using jiban::Parameters;

constexpr unsigned int most_steps = 2000;

// The steps grow with the time, as the fast modes die away. Beyond some relaxation times in one step, the
// rock would be so nearly a fluid that the elements lock.
std::vector<std::pair<double, bool>> plan_steps(const std::vector<double> &years,
                                                const std::vector<jiban::CrustLayer> &layers) {
  double quickest = HUGE_VAL;
  for (const jiban::CrustLayer &layer : layers)
    quickest = std::min(quickest, layer.viscosity / layer.shear_modulus);
  std::vector<std::pair<double, bool>> steps = {{0, true}};
  for (const double year : years)
    for (const double end = year * seconds_per_year; steps.back().first < end;) {
      const double now = steps.back().first, longest = std::clamp(now / 3, quickest / 2, 10 * quickest),
                   count = std::max(1., std::ceil((end - now) / longest));
      steps.emplace_back(count == 1 ? end : now + (end - now) / count, count == 1);
      if (steps.size() > most_steps)
        throw InputError(jiban::concat("Time/Years: they need over ", most_steps,
                                       " steps, as a layer relaxes in ", quickest / seconds_per_year,
                                       " years. End sooner, or raise its viscosity."));
    }
  return steps;
}

} // namespace

Settings::Settings(Parameters &parameters) {
  parameters.add_path("Crust/Layers", layers, "The table of layers, with the half-space last.");
  parameters.add_path("Sources/Faults", faults, "A table of rectangles that slip or open at time zero.");
  parameters.add_path("Sources/Chambers", chambers, "A table of spheres that inflate at time zero.");
  parameters.add_list("Time/Years", years, {0, 1e7}, "When results are wanted, beside time zero.");
  parameters.add_count("Discretization/Degree", degree, {2, 6}, "Of the hexahedra.");
  parameters.add_number("Discretization/Grading", grading, {0.1, 0.55},
                        "The size of a cell, over the sum of its distances from the sources and from the "
                        "surface or a receiver.");
  jiban::declare_directory(parameters, directory);
  parameters.add(
      "Output/Receivers", "", "'name: east, north, depth; ...', or a CSV file of them.",
      [&](const std::string &value) { receivers = value; },
      [](const std::string &value, const std::filesystem::path &base) {
        return jiban::is_receiver_list(value) ? value : Parameters::resolve_path(value, base);
      });
}

Crust::Crust(const Settings &settings) {
  if (settings.layers.empty())
    throw InputError("Crust/Layers is not set. Name the table of layers there.");
  if (settings.faults.empty() && settings.chambers.empty())
    throw InputError("Nothing deforms the crust. Set Sources/Faults or Sources/Chambers.");
  layers = jiban::read_crust_layers(settings.layers, warnings);
  if (!settings.faults.empty())
    faults = jiban::read_faults(settings.faults, warnings);
  if (!settings.chambers.empty())
    chambers = jiban::read_chambers(settings.chambers, warnings);
  if (!settings.receivers.empty())
    receivers = jiban::is_receiver_list(settings.receivers) ? jiban::parse_receivers(settings.receivers)
                                                            : jiban::read_receivers(settings.receivers);
  steps = plan_steps(settings.years, layers);

  std::vector<Point> corners;
  for (const jiban::Fault &fault : faults)
    for (const double along : {-0.5, 0.5})
      for (const double down : {0, 1})
        corners.push_back(point(fault.top_centre) + along * point(fault.along_strike) +
                          down * point(fault.down_dip));
  for (const jiban::Chamber &chamber : chambers)
    corners.push_back(point(chamber.centre));
  const Point middle = dealii::BoundingBox<3>(corners).center();
  origin = {middle[0], middle[1]};
  for (unsigned int x = 0; x < 2; ++x) {
    for (jiban::Fault &fault : faults)
      fault.top_centre[x] -= origin[x];
    for (jiban::Chamber &chamber : chambers)
      chamber.centre[x] -= origin[x];
  }
  for (const Point &corner : corners)
    reach = std::max(reach, corner.distance({origin[0], origin[1], 0}));
  const double of_sources = reach;
  for (const jiban::Receiver &receiver : receivers) {
    if (receiver.in_degrees)
      throw InputError("Output/Receivers: give east and north in metres, as for the sources.");
    reach = std::max(
        reach,
        places.emplace_back(receiver.east - origin[0], receiver.north - origin[1], -receiver.depth).norm());
    if (reach > 1000 * of_sources)
      throw InputError(jiban::concat(
          "Output/Receivers: '", receiver.name, "' is ", reach,
          " m from the sources, over a thousand times their extent. Give both in the same coordinates."));
  }
}

const jiban::CrustLayer &Crust::layer_at(const double depth) const {
  return *std::partition_point(layers.begin(), layers.end(),
                               [&](const auto &layer) { return layer.bottom <= depth; });
}

double Crust::distance(const Point &p) const {
  double nearest = HUGE_VAL;
  for (const jiban::Fault &fault : faults) {
    const Point along = point(fault.along_strike), down = point(fault.down_dip);
    const dealii::Tensor<1, 3> offset = p - point(fault.top_centre);
    nearest = std::min(nearest, (offset - std::clamp(offset * along / along.square(), -0.5, 0.5) * along -
                                 std::clamp(offset * down / down.square(), 0., 1.) * down)
                                    .norm());
  }
  for (const jiban::Chamber &chamber : chambers)
    nearest = std::min(nearest, p.distance(point(chamber.centre)));
  return nearest;
}

} // namespace crust
