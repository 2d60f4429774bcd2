#include "geo/feature_values.h"

#include "tables/table_cells.h"

#include <boost/algorithm/string.hpp>

#include <algorithm>
#include <cmath>
#include <iomanip>

namespace jiban::geo {
namespace {

constexpr double min_height = 1;
constexpr double max_height = 1000;
constexpr double max_storeys = 200;
constexpr double min_storey_height = 1.5;
constexpr double max_storey_height = 8;

// Halls and roofs are tall, so only a height beyond this allowance and 6 m for each storey is disbelieved.
constexpr double hall_height = 20;

constexpr double metres_per_foot = 0.3048;

std::optional<double> plain_number(std::string_view text) {
  const auto plain = to_number(text);
  return plain ? plain : table::cell_number(text);
}

/// The largest value in text such as "3;4", "2-5", "10 to 12 m" or "~9", whose last unit holds for all.
std::optional<double> largest(Feature::Value value, Dimension dimension, double unstated) {
  std::string text = boost::to_lower_copy(value.text);
  for (const char *const vague : {"~", "≈", "approx.", "approx", "about", "ca.", "ca ", "+"})
    if (boost::starts_with(text, vague) || boost::ends_with(text, vague))
      boost::erase_all(text, vague);
  for (const char *const separator : {"/", "|", ", ", " to ", " - ", "–", "—", "〜"})
    boost::replace_all(text, separator, ";");
  for (std::size_t i = 1; i < text.size(); ++i)
    if (text[i] == '-' && text[i - 1] != 'e' && text[i - 1] != ';')
      text[i] = ';';
  const std::vector<std::string> parts = split(text, ';');
  if (const std::string_view unit = parts.empty() ? "" : split_measure(parts.back()).unit;
      unit_factor(unit, dimension))
    value.unit = unit;
  std::optional<double> result;
  for (const std::string &part : parts) {
    value.text = part;
    const std::optional<double> one = measure(value, dimension, unstated);
    if (!one)
      return std::nullopt;
    result = std::max(*one, result.value_or(*one));
  }
  return result;
}

/// Of a height and storeys that contradict each other, one is given up.
void reconcile(Footprint &footprint, const double height, const unsigned int storeys, const bool screens) {
  if (storeys > 1 && height < min_storey_height * storeys) {
    mark(footprint, Status::repaired,
         concat(storeys, " storeys do not fit in ", height, " m and are ignored"));
    footprint.storeys.reset();
  } else if (screens && height > std::max(max_storey_height * storeys, hall_height)) {
    const bool is_absurd = height > hall_height + 6.0 * storeys;
    mark(footprint, Status::repaired,
         concat("the height of ", height, " m is ", is_absurd ? "too large" : "unusually large", " for ",
                storeys, " storey(s)", is_absurd ? " and is ignored; it may be the roof's elevation" : ""));
    if (is_absurd)
      footprint.height.reset();
  }
}

void read_size(Footprint &footprint, const Feature &feature, const FootprintSettings &settings,
               const double unit) {
  const auto read = [&](const Feature::Value &value, const char *name, Dimension dimension, double unstated) {
    std::optional<double> result = measure(value, dimension, unstated);
    if (!result && settings.screening && !value.text.empty()) {
      result = largest(value, dimension, unstated);
      if (result)
        mark(footprint, Status::repaired,
             concat("the ", name, " ", excerpt(value.text), " is taken as ", *result));
    }
    return result;
  };
  const Feature::Value &height_value = feature[Role::height], &storeys_value = feature[Role::storeys];
  const std::optional<double> height = read(height_value, "height", Dimension::length, unit);
  const std::optional<double> storeys = read(storeys_value, "number of storeys", Dimension::number, 1);
  if (height && *height >= min_height && *height <= max_height)
    footprint.height = height;
  if (storeys && *storeys >= 0.5 && *storeys <= max_storeys)
    footprint.storeys = static_cast<unsigned int>(std::lround(*storeys));

  const bool is_kept = footprint.height || footprint.storeys || settings.keeps_heightless;
  const Status status = is_kept ? Status::repaired : Status::dropped;
  const char *const outcome = is_kept ? " and is ignored" : "";
  const auto is_doubtful = [&](const Feature::Value &value) {
    return is_kept ? !means_unknown(value) : !value.text.empty();
  };
  if (!footprint.height && is_doubtful(height_value))
    mark(footprint, status,
         concat("the height ", excerpt(height_value.text), " is not ", min_height, " to ", max_height, " m",
                outcome));
  if (!footprint.storeys && is_doubtful(storeys_value))
    mark(
        footprint, status,
        concat("the number of storeys ", excerpt(storeys_value.text), " is not 1 to ", max_storeys, outcome));
  if (!is_kept && height_value.text.empty() && storeys_value.text.empty())
    mark(footprint, status, "no height and no storeys");
  if (footprint.height && footprint.storeys)
    reconcile(footprint, *footprint.height, *footprint.storeys, settings.screening);
}

bool lies_below_others(const Feature &feature) {
  return measure(feature[Role::layer], Dimension::number).value_or(0) < 0;
}

} // namespace

bool is_one_of(const std::string &text, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), normalize_name(text)) != words.end();
}

bool means_unknown(const Feature::Value &value) {
  const std::optional<double> number = plain_number(value.text);
  return value.text.empty() || number == 0.0 || number == 9999.0 || number == -9999.0 || number == -1.0;
}

Quantity number_quantity(const std::string &name) {
  for (const Quantity &known : {names::building_period, names::building_damping, names::building_strength,
                                names::hardening, names::floor_mass, names::building_year})
    if (known.name == name)
      return known;
  return {name, Dimension::number};
}

std::optional<double> measure(const Feature::Value &value, const Dimension dimension, const double unstated) {
  if (value.text.empty())
    return std::nullopt;
  if (const std::optional<double> number = plain_number(value.text)) {
    const std::optional<double> factor =
        value.unit.empty() || dimension == Dimension::number ? unstated : unit_factor(value.unit, dimension);
    return factor ? std::optional(*number * *factor) : std::nullopt;
  }
  const auto [digits, unit] = split_measure(value.text);
  const std::optional<double> number = plain_number(digits);
  if (!number)
    return std::nullopt;
  if (dimension == Dimension::number)
    return match_heading(unit, names::storeys) ? number : std::nullopt;
  if (const std::optional<double> factor = unit_factor(unit, dimension))
    return *number * *factor;
  // Feet and inches, as in 40'6" or 40 ft 6 in.
  const std::size_t more = std::min(unit.find_first_of("0123456789"), unit.size());
  const Measure inches = split_measure(unit.substr(more));
  if (const std::optional<double> rest = plain_number(inches.number);
      rest && *rest < 12 && unit_factor(unit.substr(0, more), dimension) == metres_per_foot &&
      (inches.unit.empty() || inches.unit == "''" || unit_factor(inches.unit, dimension) == 0.0254))
    return (*number + *rest / 12) * metres_per_foot;
  return std::nullopt;
}

double choose_length_unit(const FootprintSettings &settings, const std::vector<Feature> &features,
                          const double map_unit, Warnings &warnings) {
  const std::string file = settings.file.string();
  std::vector<double> storey_heights;
  bool has_bare_height = false;
  for (const Feature &feature : features) {
    const Feature::Value &value = feature[Role::height];
    if (settings.length_unit && !value.unit.empty())
      if (const double stated = unit_factor(value.unit, Dimension::length).value_or(0);
          std::abs(stated / *settings.length_unit - 1) > 1e-4)
        refuse(file, "the heights state the unit ", excerpt(value.unit), ", but Buildings/Length unit is ",
               *settings.length_unit, " m. Leave that empty.");
    const double height = value.unit.empty() ? plain_number(value.text).value_or(0) : 0;
    const double storeys = measure(feature[Role::storeys], Dimension::number).value_or(0);
    has_bare_height = has_bare_height || height > 0;
    if (height > 0 && storeys >= 2 && storeys <= max_storeys)
      storey_heights.push_back(height / storeys);
  }
  if (settings.length_unit)
    return *settings.length_unit;

  if (storey_heights.size() >= 3) {
    const auto middle = storey_heights.begin() + storey_heights.size() / 2;
    std::nth_element(storey_heights.begin(), middle, storey_heights.end());
    const double other = map_unit == 1 ? metres_per_foot : 1;
    if (const double usual = *middle * map_unit; (usual < min_storey_height || usual > max_storey_height) &&
                                                 *middle * other > 2.3 && *middle * other < 5)
      refuse(file, "the usual storey would be ", std::setprecision(3), usual,
             " m high, so the heights seem to be in ", other == 1 ? "metres" : "feet",
             ". Set Buildings/Length unit to ", other == 1 ? "m" : "ft", " if they are.");
  }
  if (has_bare_height && map_unit != 1)
    warnings.push_back(concat(file, ": the heights state no unit, so they are taken in the map's, which is ",
                              map_unit, " m", std::abs(map_unit - metres_per_foot) < 1e-4 ? " (feet)" : "",
                              ". Set Buildings/Length unit to confirm or change that."));
  return map_unit;
}

std::string why_no_building(const Feature &feature, const bool file_marks_buildings) {
  const bool has_size = !means_unknown(feature[Role::height]) || !means_unknown(feature[Role::storeys]);
  const bool has_only_basements = plain_number(feature[Role::storeys].text) == 0.0 &&
                                  plain_number(feature[Role::basements].text).value_or(0) > 0 &&
                                  !means_unknown(feature[Role::basements]) && !has_size;
  if (is_one_of(feature[Role::underground].text, {"1", "true", "t", "yes", "y"}) ||
      is_one_of(feature[Role::location].text, {"underground", "underwater"}) || has_only_basements ||
      (lies_below_others(feature) && !has_size))
    return "underground";
  const std::string &use = feature[Role::use].text;
  if (is_one_of(use, {"roof"}))
    return "only a roof, raised above the ground";
  if (is_one_of(use, {"no"}) || (use.empty() && file_marks_buildings && !has_size))
    return "not marked as a building";
  return {};
}

void read_values(Footprint &footprint, const Feature &feature, const FootprintSettings &settings,
                 const double length_unit) {
  footprint.id = feature.id;
  footprint.type = feature[Role::type].text;
  read_size(footprint, feature, settings, length_unit);
  if (settings.screening && footprint.status != Status::dropped) {
    if (measure(feature[Role::lowest_height], Dimension::length).value_or(0) > 0 ||
        measure(feature[Role::lowest_storey], Dimension::number).value_or(0) > 0 ||
        is_one_of(feature[Role::location].text, {"roof", "rooftop", "overground", "overhead"}))
      mark(footprint, Status::repaired, "raised above the ground, but modelled as standing on it");
    if (lies_below_others(feature))
      mark(footprint, Status::repaired,
           "its negative layer may mean underground, but it is modelled as standing");
  }
  for (std::size_t n = 0; n < settings.number_fields.size(); ++n) {
    const std::string &name = settings.number_fields[n];
    const Feature::Value &value =
        feature[static_cast<Role>(static_cast<std::size_t>(Role::first_number) + n)];
    const std::string_view digits = split_measure(value.text).number;
    if (digits.find(',') != std::string_view::npos && table::may_group_thousands(digits))
      refuse(settings.file, "the ", name, " ", excerpt(value.text), " of ", excerpt(feature.id),
             " is ambiguous, as its comma may separate thousands or decimals. Write a plain number.");
    if (const auto number = measure(value, number_quantity(name).dimension))
      footprint.numbers[name] = *number;
    else if (!value.text.empty())
      mark(footprint, Status::repaired,
           concat("the ", name, " ", excerpt(value.text), " is not a number and is ignored"));
  }
}

} // namespace jiban::geo
