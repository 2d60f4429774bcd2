#include "signal/direction.h"

#include "signal/record_text.h"

#include <cmath>

namespace jiban {
namespace {

/// Sensors are levelled to within this many degrees.
constexpr double level_tolerance = 2;

/// A pattern as a word of its own in a normalized name.
std::string as_word(const std::string &pattern) {
  return "(?:^|[^a-z0-9])(?:acc(?:el(?:eration)?)?)?(?:" + pattern + ")(?:$|[^a-z0-9])";
}

std::optional<double> numeric_azimuth(const std::string &name) {
  const std::string angle = R"((\d{1,3}(?:\.\d+)?))";
  if (const auto bearing = match(name, as_word("([ns]) ?" + angle + "(?:°)? ?([ew])"))) {
    const bool clockwise = (bearing[1] == "n") == (bearing[3] == "e");
    const double turn = std::stod(bearing[2]);
    return std::fmod((bearing[1] == "n" ? 1080 : 1260) + (clockwise ? turn : -turn), 360);
  }
  for (const std::string &pattern : {angle + " ?(?:deg|degrees|°)", "azi?(?:muth)?[ =:]*" + angle})
    if (const auto number = match(name, as_word(pattern)); number && std::stod(number[1]) <= 360)
      return std::stod(number[1]);
  return std::nullopt;
}

} // namespace

Direction named_direction(const std::string &heading) {
  // A SEED code may end in the number of its location, and KiK-net's names in that of the sensor.
  const std::string seed = "[bcdehs][ghlnx]", location = R"((?:\d\d)?)";
  const std::string name = normalize_name(heading);
  if (const auto azimuth = numeric_azimuth(name))
    return {90, azimuth};

  // The first that fits counts, so that `up-down` is up, but `z (down)` is down.
  static const std::vector<std::pair<std::string, Direction>> words = {
      {as_word(R"(positive down\w*|down\w* positive)"), {180}},
      {as_word(R"(up(?:ward)?s?|ud\d?|u[ /]d|上下)"), {0}},
      {as_word(R"(down(?:ward)?s?(?! hole)|dwn|dn|d ?\(\+\))"), {180}},
      {as_word(R"(u|v|vert\w*|vrt|ver|a?z|[a-z]{2}z)" + location), {0}},
      {as_word(R"(north|ns\d?|n[ /]s|南北|)" + seed + 'n' + location), {90, 0, true}},
      {as_word(R"(east|ew\d?|e[ /]w|東西|)" + seed + 'e' + location), {90, 90, true}},
      {as_word(R"(south|s[ /]?n|s ?\(\+\))"), {90, 180, true}},
      {as_word(R"(west|w[ /]?e|w ?\(\+\))"), {90, 270, true}},
      {R"(^(?:a|acc(?:el(?:eration)?)?)? ?n(?:$| ?\())", {90, 0, true}},
      {R"(^(?:a|acc(?:el(?:eration)?)?)? ?e(?:$| ?\())", {90, 90, true}},
      {as_word(R"(hor(?:iz\w*)?|h[12]|radial|transverse|longitudinal|[behs][ghln][12rt])" + location), {90}}};
  for (auto [pattern, direction] : words)
    if (matches(name, pattern)) {
      // A sign after a letter is its polarity. After a word it marks a pure number.
      if (matches(heading, R"(^\s*([uzne] ?\(-\)|-[uzne]\s*$))"))
        direction = {180 - direction.inclination.value_or(0),
                     direction.azimuth ? std::optional(*direction.azimuth + 180) : std::nullopt,
                     direction.nominal};
      return direction;
    }
  return {};
}

Direction component_direction(const std::string &component) {
  const std::string name = normalize_name(component);
  if (const auto azimuth = to_number(component); azimuth && std::abs(*azimuth) <= 360)
    return {90, *azimuth < 0 ? *azimuth + 360 : *azimuth};
  if (name == "s" || name == "w")
    return {90, name == "s" ? 180 : 270, true};
  if (name == "d")
    return {180};
  return matches(name, "^(l|t|r|ln|tr|long|tran|fn|fp)$") ? Direction{90} : named_direction(component);
}

Direction measured_direction(double inclination, const double azimuth, const std::string &component) {
  Direction direction = component_direction(component);
  for (const double level : {0., 90., 180.})
    if (std::abs(inclination - level) <= level_tolerance)
      inclination = level;
  if (inclination >= 0 && inclination <= 180 && direction.inclination != inclination)
    direction = {inclination};
  // Writers give a vertical channel the azimuth 0, so that one says nothing of a channel that may be
  // vertical.
  if (std::abs(azimuth) <= 360 && (direction.inclination == 90. || (!direction.inclination && azimuth != 0)))
    direction = {90, azimuth < 0 ? azimuth + 360 : azimuth};
  return direction;
}

std::string other_quantity(const std::string_view unit) {
  if (unit_factor(unit, Dimension::speed))
    return "velocity";
  return unit_factor(unit, Dimension::length) ? "displacement" : "";
}

std::string seed_quantity(const std::string &code) {
  if (!matches(code, "^[a-z][^ngxy][zne123rtuvw]$") || matches(code, "^a"))
    return "";
  return concat(matches(code, "^.[hlp]") ? "velocity" : "no acceleration", ", as its channel code ", code,
                " says");
}

std::string seismometer_quantity(const std::string &name) {
  return matches(name, "^[behs]h[zne12]$") ? seed_quantity(name) : "";
}

Sensor named_sensor(const std::string &heading) {
  const std::string name = normalize_name(heading);
  const bool borehole = matches(name, as_word("(?:bore|down) ?hole|地中"));
  if (borehole == matches(name, as_word("surface|地表")))
    return Sensor::unknown;
  return borehole ? Sensor::borehole : Sensor::surface;
}

} // namespace jiban
