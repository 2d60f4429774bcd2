#include "signal/components.h"

#include <jiban/base/text.h>

#include <cmath>

namespace jiban {
namespace {

enum Component : std::size_t { eastward, northward, upward };

/// Degrees by which two statements of one azimuth may differ, and by which a pair may miss a right angle.
constexpr double azimuth_tolerance = 1, squareness_tolerance = 30;

constexpr const char *directions_as_given =
    "To apply each record along the axis that it is given for, set Input motion/Directions = as given.";

/// The east and north parts of a unit vector, exact for the four points of the compass.
std::array<double, 2> compass_vector(const double azimuth) {
  int quarters = 0;
  const double rest = std::remquo(azimuth, 90, &quarters) * M_PI / 180;
  std::array<double, 2> vector = {std::sin(rest), std::cos(rest)};
  for (int turn = 0; turn < (quarters + 8) % 4; ++turn)
    vector = {vector[1], -vector[0]};
  return vector;
}

/// From 0 to 90 degrees.
double angle_between_lines(const double a, const double b) {
  return std::abs(std::remainder(a - b, 180));
}

/// A number from 0 to 360 for a message.
double on_compass(const double azimuth) {
  return azimuth - 360 * std::floor(azimuth / 360);
}

void check_inclinations(const MotionSettings &settings, const std::vector<Channel> &channels) {
  std::string faults;
  for (std::size_t c = 0; c < channels.size(); ++c) {
    const std::optional<double> inclination = channels[c].direction.inclination;
    if (!inclination || (c == upward ? channels[c].vertical : inclination == 90.))
      continue;
    faults += concat(record_label(settings, c), " is ",
                     channels[c].vertical ? "a vertical component"
                     : inclination == 90. ? "a horizontal component"
                                          : concat("tilted by ", *inclination, " degrees from the vertical"),
                     ", as its file says. ");
  }
  if (!faults.empty())
    throw InputError(concat(faults,
                            "Give horizontal components as East and North, and a vertical one as Up. ",
                            directions_as_given));
}

/// Input motion/Azimuth turns the records whose files only name their direction, and must agree with the
/// others.
void check_azimuth(const MotionSettings &settings, const std::vector<Channel> &channels) {
  for (const std::size_t c : {northward, eastward}) {
    const Direction &direction = channels[c].direction;
    if (settings.azimuth == 0 || !direction.azimuth || direction.nominal)
      continue;
    const double expected = std::fmod(settings.azimuth, 360) + (c == eastward ? 90 : 0);
    if (std::abs(std::remainder(*direction.azimuth - expected, 360)) > azimuth_tolerance)
      throw InputError(concat(record_label(settings, c), " states the azimuth ", *direction.azimuth,
                              ", but Input motion/Azimuth = ", settings.azimuth, " makes it ",
                              on_compass(expected), ". Leave Input motion/Azimuth out. ",
                              directions_as_given));
    return;
  }
}

/// Engineers apply PEER's two horizontal components along a model's axes in either order. Oblique azimuths in
/// an order that no turn of the axes gives show that the pair is meant so, and not geographically.
bool is_design_pair(const Channel &east, const Channel &north) {
  const auto is_oblique = [](const Channel &channel) {
    return channel.is_peer && std::remainder(channel.direction.azimuth.value_or(0), 90) != 0;
  };
  const double turn = east.direction.azimuth.value_or(0) - north.direction.azimuth.value_or(0);
  return is_oblique(east) && is_oblique(north) &&
         std::abs(std::remainder(turn + 90, 360)) <= squareness_tolerance;
}

/// The azimuths of the two horizontal records from true north.
std::array<double, 2> horizontal_azimuths(const MotionSettings &settings,
                                          const std::vector<Channel> &channels, Warnings &warnings) {
  const double turn = std::fmod(settings.azimuth, 360);
  const std::array<double, 2> axes = {turn + 90, turn};
  const std::vector<double> &first = channels[eastward].acceleration,
                            &second = channels[northward].acceleration;
  const RecordName &east = settings.records[eastward], &north = settings.records[northward];
  // One record on both axes can only be meant as shaking along the diagonal.
  if (settings.directions == RecordDirections::as_given ||
      (east.file == north.file && channels[eastward].name == channels[northward].name && first == second))
    return axes;

  if (settings.directions == RecordDirections::automatic && settings.azimuth == 0 &&
      is_design_pair(channels[eastward], channels[northward])) {
    warnings.push_back(
        concat(record_label(settings, eastward), " and ", record_label(settings, northward),
               " state the azimuths ", channels[eastward].direction.azimuth.value_or(0), " and ",
               channels[northward].direction.azimuth.value_or(0),
               ", but are applied along the axes as a design motion, which mirrors the recorded one. To turn "
               "them to their azimuths, set Input motion/Directions = stated."));
    return axes;
  }

  check_azimuth(settings, channels);
  std::array<double, 2> azimuths = axes;
  for (const std::size_t c : {eastward, northward})
    if (const Direction &direction = channels[c].direction; direction.azimuth)
      azimuths[c] = *direction.azimuth + (direction.nominal ? turn : 0);

  const bool is_pair = !first.empty() && !second.empty();
  const bool both_stated = channels[eastward].direction.azimuth && channels[northward].direction.azimuth;
  if (is_pair && angle_between_lines(azimuths[0], azimuths[1]) <
                     90 - (both_stated ? squareness_tolerance : azimuth_tolerance))
    throw InputError(concat(record_label(settings, eastward), " points to ", on_compass(azimuths[0]),
                            " degrees and ", record_label(settings, northward), " to ",
                            on_compass(azimuths[1]),
                            ", which is no right angle. Give two components of one recording",
                            both_stated ? ". " : ", and set Input motion/Azimuth. ", directions_as_given));

  for (const std::size_t c : {eastward, northward})
    if (angle_between_lines(azimuths[c], axes[c]) > (is_pair ? 90 - azimuth_tolerance : azimuth_tolerance))
      warnings.push_back(
          concat(record_label(settings, c), " points to ", on_compass(azimuths[c]),
                 " degrees from north, as its file says, and shakes the model in that direction. ",
                 directions_as_given));
  return azimuths;
}

} // namespace

std::string record_label(const MotionSettings &settings, const std::size_t component) {
  const auto &[file, channel] = settings.records[component];
  return concat(record_parameters[component], " (", file.filename().string(), channel.empty() ? "" : ", ",
                channel, ")");
}

std::array<std::array<double, 3>, 3> component_effects(const MotionSettings &settings,
                                                       const std::vector<Channel> &channels,
                                                       const double true_north, Warnings &warnings) {
  if (settings.directions != RecordDirections::as_given)
    check_inclinations(settings, channels);
  const std::array<double, 2> azimuths = horizontal_azimuths(settings, channels, warnings);

  std::array<std::array<double, 3>, 3> effects{};
  for (const std::size_t c : {eastward, northward}) {
    // A sensor records the projection of the motion. So a pair's inverse takes each value along the normal to
    // the other sensor, which is the sensor's own direction if they are at a right angle.
    const double other = channels[1 - c].acceleration.empty() ? azimuths[c] + 90 : azimuths[1 - c];
    const auto [x, y] = compass_vector(other + 90 + true_north);
    const double projection =
        channels[c].acceleration.empty() ? 1 : compass_vector(other + 90 - azimuths[c])[1];
    effects[c] = {x / projection, y / projection, 0};
  }
  effects[upward][upward] =
      settings.directions != RecordDirections::as_given && channels[upward].direction.inclination == 180. ? -1
                                                                                                          : 1;
  return effects;
}

std::vector<double> component_delays(const MotionSettings &settings, const std::vector<Channel> &channels) {
  std::vector<double> delays =
      settings.stated_start_times ? start_delays(channels) : std::vector<double>(channels.size());
  for (std::size_t late = 0; late < channels.size(); ++late)
    for (std::size_t early = 0; early < channels.size(); ++early)
      if (channels[early].start && channels[early].dated == channels[late].dated &&
          delays[late] > delays[early] + channels[early].duration())
        throw InputError(
            concat(record_label(settings, late), " starts ", delays[late] - delays[early], " s after ",
                   record_label(settings, early), ", which lasts only ", channels[early].duration(),
                   " s. Give components of one recording, or set Input motion/Start times = together."));
  return delays;
}

} // namespace jiban
