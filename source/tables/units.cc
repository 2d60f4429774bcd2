#include "tables/units.h"

#include <jiban/base/text.h>

#include <boost/algorithm/string.hpp>

#include <cmath>
#include <map>
#include <vector>

namespace jiban {
namespace {

constexpr double gravity = 9.80665, foot = 0.3048, inch = 0.0254, pound = 0.45359237;
constexpr std::size_t max_unit_bytes = 60;

/// The symbol for a word in lower case.
std::string unit_symbol(const std::string &word) {
  static const std::map<std::string, std::string> symbols = [] {
    std::map<std::string, std::string> result;
    for (const char *const row : {"m meter metre",
                                  "km kilometer kilometre",
                                  "cm centimeter centimetre",
                                  "mm millimeter millimetre",
                                  "um micrometer micrometre micron",
                                  "nm nanometer nanometre",
                                  "ft foot feet",
                                  "in inch inche",
                                  "yd yard",
                                  "mi mile",
                                  "s sec second",
                                  "ms msec millisecond",
                                  "us usec microsecond",
                                  "g gr gm gram",
                                  "kg kilogram",
                                  "t tonne",
                                  "lb lb lbf pound",
                                  "kip kip",
                                  "n newton",
                                  "dyn dyne",
                                  "pa pascal",
                                  "gal gal",
                                  "deg degree",
                                  "rad radian",
                                  "% percent pct percentage",
                                  "/ per",
                                  "2 squared"}) {
      const std::vector<std::string> words = split(row, ' ');
      for (std::size_t i = 1; i < words.size(); ++i)
        result[words[i]] = result[words[i] + 's'] = words[0];
    }
    return result;
  }();
  const auto found = symbols.find(word);
  return found == symbols.end() ? word : found->second;
}

/// One form for `M/SEC/SEC`, `m/s^2`, `m·s⁻²` and the like: `m/s2`.
std::string canonical_unit(std::string_view typed) {
  std::string text = normalize_name(typed);
  for (const auto &[from, to] : {std::pair{"²", "2"},
                                 {"³", "3"},
                                 {"¹", "1"},
                                 {"⁻", " "},
                                 {"−", " "},
                                 {"·", " "},
                                 {"⋅", " "},
                                 {"µ", "u"},
                                 {"μ", "u"},
                                 {"％", "%"},
                                 {"°", "deg "},
                                 {"º", "deg "},
                                 {"per cent", "%"},
                                 {"'s", ""}})
    boost::replace_all(text, from, to);
  std::string unit, word;
  for (const char c : text + ' ') {
    if (c >= 'a' && c <= 'z') {
      word += c;
      continue;
    }
    unit += unit_symbol(word);
    word.clear();
    if (std::string_view(" ^*.(){}").find(c) == std::string_view::npos)
      unit += c;
  }
  for (const char *const twice : {"s/s", "ss"})
    if (boost::ends_with(unit, twice) && unit != twice)
      boost::replace_last(unit, twice, "s2");
  return unit;
}

/// The factors of a unit in the order of the dimensions, of which it may have several.
using Readings = std::map<Dimension, double>;

/// By canonical spelling.
std::map<std::string, Readings> known_units() {
  using D = Dimension;
  std::map<std::string, Readings> known;
  // Spellings are separated by spaces. A field's name or a negative power, as in `m s-2`, has no slash.
  const auto add = [&](const D dimension, const double factor, const std::string &spellings) {
    for (const std::string &spelling : split(spellings, ' ')) {
      known[spelling].emplace(dimension, factor);
      if (dimension != D::fraction && dimension != D::frequency)
        known[boost::erase_all_copy(spelling, "/")].emplace(dimension, factor);
    }
  };
  const auto add_density = [&](const double factor, const std::string &spellings) {
    add(D::density, factor, spellings);
    add(D::unit_weight, factor * gravity, spellings);
  };

  using Units = std::vector<std::pair<std::string, double>>;
  const Units lengths{{"m", 1},     {"km", 1e3},      {"dm", 0.1},        {"cm", 0.01},
                      {"mm", 1e-3}, {"um", 1e-6},     {"nm", 1e-9},       {"ft", foot},
                      {"in", inch}, {"yd", 3 * foot}, {"mi", 5280 * foot}};
  const Units masses{{"kg", 1}, {"g", 1e-3}, {"t", 1e3}, {"ton", 1e3}, {"mg", 1e3}, {"lb", pound}};
  const Units forces{{"n", 1},
                     {"kn", 1e3},
                     {"mn", 1e6},
                     {"gn", 1e9},
                     {"dyn", 1e-5},
                     {"gf", 1e-3 * gravity},
                     {"kgf", gravity},
                     {"tf", 1e3 * gravity},
                     {"lb", pound * gravity},
                     {"kip", 1e3 * pound * gravity}};
  for (const auto &[length, metres] : lengths) {
    add(D::length, metres, length);
    add(D::area, metres * metres, concat(length, "2 sq", length, " square", length));
    add(D::speed, metres, concat(length, "/s ", length, "s1 ", length, "ps"));
    add(D::acceleration, metres, concat(length, "/s2 ", length, "ps2"));
    for (const auto &[mass, kilograms] : masses) {
      add(D::mass_per_area, kilograms / std::pow(metres, 2), concat(mass, '/', length, 2));
      add_density(kilograms / std::pow(metres, 3), concat(mass, '/', length, 3));
    }
    for (const auto &[force, newtons] : forces) {
      add(D::force, newtons, force);
      add(D::moment, newtons * metres, concat(force, length, ' ', length, force));
      add(D::stress, newtons / std::pow(metres, 2), concat(force, '/', length, 2));
      add_density(newtons / gravity / std::pow(metres, 3), concat(force, '/', length, 3));
    }
  }
  add(D::number, 1, "- 1 ratio dimensionless unitless none");
  add(D::fraction, 1, "- 1 ratio dimensionless unitless none fraction decimal dec m/m mm/mm in/in ft/ft");
  add(D::fraction, 0.01, "%");
  add(D::fraction, 1e-3, "‰");
  add(D::fraction, 1e-6, "microstrain");
  add(D::time, 1, "s");
  add(D::time, 1e-3, "ms");
  add(D::time, 1e-6, "us");
  add(D::length, 1, "mbgl mbgs glm masl mamsl");
  add(D::length, foot, "ftbgl ftbgs");
  add(D::length, 1200. / 3937, "usft ftus ussurveyft surveyft");
  add(D::length, foot, "' ′ internationalft");
  add(D::length, inch, "\" ″");
  add(D::speed, foot, "fps");
  add(D::speed, 0.01, "kine");
  add(D::acceleration, gravity, "g gs");
  add(D::acceleration, gravity / 100, "%g");
  add(D::acceleration, gravity / 1e3, "mg millig");
  add(D::acceleration, gravity / 1e6, "ug microg");
  add(D::acceleration, 0.01, "gal");
  add(D::acceleration, 1e-5, "mgal");
  add_density(1e3, "g/cc g/ml kg/l");
  add_density(pound / std::pow(foot, 3), "pcf lb/cuft");
  add_density(1e3 * pound / std::pow(foot, 3), "kcf");
  add(D::stress, 1, "pa");
  add(D::stress, 1e3, "kpa");
  add(D::stress, 1e6, "mpa");
  add(D::stress, 1e9, "gpa");
  add(D::stress, 1e5, "bar");
  add(D::stress, 101'325, "atm");
  add(D::stress, pound * gravity / (foot * foot), "psf");
  add(D::stress, 1e3 * pound * gravity / (foot * foot), "ksf");
  add(D::stress, 2e3 * pound * gravity / (foot * foot), "tsf");
  add(D::stress, pound * gravity / (inch * inch), "psi");
  add(D::stress, 1e3 * pound * gravity / (inch * inch), "ksi");
  add(D::angle, 1, "deg dege degn degeast degnorth decimaldeg dd wgs84");
  add(D::angle, 180 / M_PI, "rad");
  add(D::frequency, 1, "hz 1/s");
  add(D::viscosity, 1, "pas ns/m2");
  add(D::viscosity, 0.1, "poise");
  return known;
}

const Readings &readings_of(std::string_view typed) {
  static const std::map<std::string, Readings> known = known_units();
  static const Readings none;
  if (typed.size() > max_unit_bytes)
    return none;
  const auto found = known.find(trim(typed) == "-" ? "-" : canonical_unit(typed));
  return found == known.end() ? none : found->second;
}

} // namespace

std::optional<double> unit_factor(std::string_view unit, Dimension dimension) {
  const Readings &readings = readings_of(unit);
  const auto found = readings.find(dimension);
  return found == readings.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Dimension> dimension_of(std::string_view unit) {
  const Readings &readings = readings_of(unit);
  return readings.empty() ? std::nullopt : std::optional(readings.begin()->first);
}

std::string_view usual_units(Dimension dimension) {
  static const std::map<Dimension, std::string_view> lists{{Dimension::text, "text"},
                                                           {Dimension::number, "plain numbers"},
                                                           {Dimension::fraction, "fractions or %"},
                                                           {Dimension::time, "s or ms"},
                                                           {Dimension::length, "m, cm, km or ft"},
                                                           {Dimension::speed, "m/s, km/s or ft/s"},
                                                           {Dimension::acceleration, "m/s2, g, gal or cm/s2"},
                                                           {Dimension::area, "m2 or ft2"},
                                                           {Dimension::density, "kg/m3, g/cm3, t/m3 or pcf"},
                                                           {Dimension::unit_weight, "N/m3, kN/m3 or pcf"},
                                                           {Dimension::mass_per_area, "kg/m2 or t/m2"},
                                                           {Dimension::stress, "Pa, kPa, MPa or psf"},
                                                           {Dimension::force, "N, kN or MN"},
                                                           {Dimension::moment, "N m or dyne cm"},
                                                           {Dimension::angle, "degrees or rad"},
                                                           {Dimension::frequency, "Hz"},
                                                           {Dimension::viscosity, "Pa s or poise"}};
  return lists.at(dimension);
}

Measure split_measure(std::string_view text) {
  constexpr std::string_view digits = "0123456789";
  std::size_t end = 0;
  // Marks, signs and an exponent's letter belong to the number if a digit follows them.
  for (std::size_t at = 0; at < text.size(); ++at)
    if (digits.find(text[at]) != std::string_view::npos)
      end = at + 1;
    else if (std::string_view("+-.,eE").find(text[at]) == std::string_view::npos)
      break;
  const std::size_t unit = std::min(text.find_first_not_of(' ', end), text.size());
  return {text.substr(0, end), text.substr(unit)};
}

} // namespace jiban
