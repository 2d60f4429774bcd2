#include "study/placement.h"

#include <iomanip>

namespace jiban {

namespace {

/// Typed coordinates may miss a boundary by this many metres.
constexpr double tolerance = 1e-6;

/// Along an axis of size zero the ground has no end, and every place moves alike.
template <typename Placed>
dealii::Point<2> local_place(const Site &site, const Placed &placed) {
  return {std::clamp(placed.east - site.frame.origin[0], 0., site.frame.size[0]),
          std::clamp(placed.north - site.frame.origin[1], 0., site.frame.size[1])};
}

template <typename Placed>
std::vector<MeshPlan::Row> rows_under(const Site &site, const Placed &placed, const std::string &what,
                                      const char *kind) {
  const dealii::Point<2> place = local_place(site, placed);
  std::vector<MeshPlan::Row> rows = site.ground.plan->rows_at(place[0], place[1]);
  if (rows.empty())
    throw InputError(concat(std::setprecision(12), what, " at ", placed.east, ", ", placed.north,
                            " lies outside the outline of the mesh. Move the ", kind,
                            " or enlarge the model."));
  return rows;
}

template <typename Placed>
void refuse_if_outside(const Site &site, const Placed &placed, const std::string &what, const char *kind) {
  const dealii::Point<2> place = local_place(site, placed);
  const std::vector<MeshPlan::Row> rows = rows_under(site, placed, what, kind);
  const double depth = rows.back().top - rows.front().bottom - site.ground.plan->padding[2];
  bool inside = placed.depth >= -tolerance && placed.depth <= depth + tolerance;
  std::string bounds;
  for (unsigned int axis = 0; axis < 2; ++axis)
    if (const double start = site.frame.origin[axis]; site.frame.size[axis] > 0) {
      inside =
          inside && std::abs((axis == 0 ? placed.east : placed.north) - start - place[axis]) <= tolerance;
      bounds += concat(std::setprecision(12), axis == 0 ? "east " : "north ", start, " to ",
                       start + site.frame.size[axis], ", ");
    }
  if (!inside)
    throw InputError(concat(std::setprecision(12), what, " at ", placed.east, ", ", placed.north, ", ",
                            placed.depth, " lies outside the model, which spans ", bounds,
                            std::setprecision(6), "depth 0 to ", depth, " m. Move the ", kind,
                            " or enlarge the model."));
}

double elevation_under(const Receiver &receiver, const double surface) {
  return surface - std::max(receiver.depth, 0.);
}

double elevation_under(const PointSource &source, const double surface) {
  return std::min(surface, source.elevation.value_or(surface - source.depth));
}

/// The mesh's surface is only close to the plan's, and depths count from the mesh's.
template <typename Placed>
std::vector<dealii::Point<3>> positions_in_mesh(const Site &site, const std::vector<Placed> &list,
                                                const Space &space) {
  std::vector<dealii::Point<2>> places;
  places.reserve(list.size());
  for (const Placed &placed : list)
    places.push_back(local_place(site, placed));
  const std::vector<double> tops = boundary_elevations(space, boundary::surface, places),
                            bases = boundary_elevations(space, boundary::base, places);
  std::vector<dealii::Point<3>> positions;
  for (std::size_t k = 0; k < list.size(); ++k)
    positions.emplace_back(places[k][0], places[k][1], std::max(bases[k], elevation_under(list[k], tops[k])));
  return positions;
}

SourceGround source_ground(const Site &site) {
  const auto rows_at = [&site](const PointSource &source) {
    return rows_under(site, source, source.where + ": the source", "source");
  };
  SourceGround ground;
  if (!site.frame.projection.empty())
    ground.project = [&site](std::vector<MapPoint> degrees) {
      return Projection::longitude_latitude().transform(std::move(degrees), site.frame.projection);
    };
  ground.surface = [=](const PointSource &source) { return rows_at(source).back().top; };
  ground.material = [=, &site](const PointSource &source) {
    const std::vector<MeshPlan::Row> rows = rows_at(source);
    const auto row = std::find_if(rows.begin(), rows.end() - 1, [&](const MeshPlan::Row &r) {
      return r.top >= rows.back().top - source.depth;
    });
    const Layer &layer = site.ground.profile.layers[row->layer];
    return Material{layer.density, layer.lame_lambda(), layer.shear_modulus()};
  };
  ground.true_north = site.north;
  // The spectrum of the default shape has its first zero at the highest frequency.
  ground.impulse_duration = 2 / site.highest_frequency;
  return ground;
}

} // namespace

std::vector<Receiver> read_site_receivers(const std::string &setting, const Site &site) {
  const MapFrame &frame = site.frame;
  std::vector<Receiver> receivers = {
      {"centre", frame.origin[0] + frame.size[0] / 2, frame.origin[1] + frame.size[1] / 2, 0}};
  if (!setting.empty())
    receivers = is_receiver_list(setting) ? parse_receivers(setting) : read_receivers(setting);

  std::vector<MapPoint> degrees;
  for (const Receiver &receiver : receivers)
    if (receiver.in_degrees)
      degrees.push_back({receiver.east, receiver.north});
  if (!degrees.empty() && frame.projection.empty())
    throw InputError(concat(setting,
                            ": longitude and latitude need a model on the map. Set Ground/Projection and "
                            "Ground/Origin, or give east and north."));
  const std::vector<MapPoint> metres =
      degrees.empty() ? degrees : Projection::longitude_latitude().transform(degrees, frame.projection);
  auto next = metres.begin();
  for (Receiver &receiver : receivers) {
    if (receiver.in_degrees) {
      receiver = {receiver.name, (*next)[0], (*next)[1], receiver.depth};
      ++next;
    }
    refuse_if_outside(site, receiver, concat("Output/Receivers: '", receiver.name, "'"), "receiver");
  }
  return receivers;
}

std::vector<PointSource> read_site_sources(const SiteSettings &settings, Site &site) {
  if (site.frame.size[0] == 0 || site.frame.size[1] == 0)
    throw InputError("Source/Table: a point source has no meaning in a column or a section. Give both sizes "
                     "in Ground/Size.");
  std::vector<PointSource> sources =
      read_sources(settings.sources, site.excitation.warnings, source_ground(site));
  double shortest = HUGE_VAL;
  for (const PointSource &source : sources) {
    refuse_if_outside(site, source, source.where + ": the source", "source");
    shortest = std::min(shortest, source.duration);
  }
  if (shortest * site.highest_frequency < 1)
    site.excitation.warnings.push_back(
        concat("A source lasts only ", shortest, " s, so it sends out much above the highest frequency of ",
               site.highest_frequency, " Hz. Low-pass the results, or lengthen the duration."));
  return sources;
}

std::vector<PlacedReceiver> place_receivers(const Site &site, const Space &space) {
  std::vector<PlacedReceiver> placed;
  for (const dealii::Point<3> &position : positions_in_mesh(site, site.receivers, space))
    placed.push_back({site.receivers[placed.size()], position});
  return placed;
}

std::unique_ptr<PointSources> place_sources(const Site &site, const TimeFunction &history,
                                            const Space &space) {
  return std::make_unique<PointSources>(space, site.excitation.sources,
                                        positions_in_mesh(site, site.excitation.sources, space), history);
}

} // namespace jiban
