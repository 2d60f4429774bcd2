#include "buildings/type_table.h"

#include "base/table.h"
#include "base/text_names.h"

#include <jiban/base/text.h>

#include <algorithm>
#include <set>

namespace jiban {
namespace {

constexpr std::size_t max_types = 1000;

struct Quantity {
  std::string_view name, unit;
  double lowest, highest;
  std::string_view remedy;
};

constexpr std::string_view fraction = "Give a fraction, not per cent.";
constexpr std::string_view logarithmic = "Give the standard deviation of the natural logarithm, such as 0.4.";

// The columns of the table come first.
constexpr std::size_t n_columns = 19;
constexpr std::array<Quantity, 22> quantities{{
    {"default_from", "m", 0, 1000, "Give a height in metres."},
    {"storey_height", "m", 2, 100, "Give metres."},
    {"floor_mass", "kg/m2", 1e-12, 1e5, "Give kg per m2 of one floor."},
    {"period_factor", "", 1e-3, 30, "Give the factor for a period in seconds and a height in metres."},
    {"period_exponent", "-", 0, 2, "Give the power of the height, such as 0.75."},
    {"damping", "-", 0, 0.49, fraction},
    {"yield_drift", "-", 1e-5, 0.05, fraction},
    {"strength", "-", 1e-3, 5, "Give the base shear at yield over the weight, not per cent."},
    {"hardening", "-", 0, 0.99, fraction},
    {"overstrength", "-", 1, 100, "Give the ultimate strength over that at yield."},
    {"slight", "-", 1e-5, 0.3, fraction},
    {"moderate", "-", 1e-5, 0.3, fraction},
    {"extensive", "-", 1e-5, 0.3, fraction},
    {"complete", "-", 1e-5, 0.3, fraction},
    {"dispersion", "-", 0, 2, logarithmic},
    {"dispersion_slight", "-", 0, 2, logarithmic},
    {"dispersion_moderate", "-", 0, 2, logarithmic},
    {"dispersion_extensive", "-", 0, 2, logarithmic},
    {"dispersion_complete", "-", 0, 2, logarithmic},
    {"period", "s", 0.01, 30, "Give seconds."},
    {"height", "m", 1, 1000, "Give metres above the ground."},
    {"area", "m2", 1e-6, 1e8, "Check the footprint and its projection."},
}};

const Quantity &quantity_named(const std::string_view name) {
  return *std::find_if(quantities.begin(), quantities.end(),
                       [&](const Quantity &quantity) { return quantity.name == name; });
}

std::vector<std::string> column_names() {
  std::vector<std::string> names{"name"};
  for (std::size_t i = 0; i < n_columns; ++i)
    names.emplace_back(quantities[i].name);
  return names;
}

BuildingType read_type(const Table &table, const std::size_t row, Warnings &warnings) {
  const auto checked = [&](const std::string_view name, const std::size_t column, const double value) {
    if (const std::string reason = objection(name, value); !reason.empty())
      throw InputError(table.where(row, column) + ": " + reason);
    return value;
  };
  const auto required = [&](const std::string_view name) {
    const std::size_t column = table.column(name, quantity_named(name).unit);
    return checked(name, column, table.number(row, column));
  };
  const auto optional = [&](const std::string_view name) -> std::optional<double> {
    if (const std::optional<std::size_t> column = table.find_column(name, quantity_named(name).unit))
      if (const std::optional<double> value = table.optional_number(row, *column))
        return checked(name, *column, *value);
    return std::nullopt;
  };

  BuildingType type{std::string(table.text(row, table.column("name"))),
                    optional("default_from"),
                    required("storey_height"),
                    required("floor_mass"),
                    required("period_factor"),
                    required("period_exponent"),
                    required("damping"),
                    optional("yield_drift"),
                    optional("strength"),
                    optional("hardening").value_or(0),
                    optional("overstrength"),
                    {required("slight"), required("moderate"), required("extensive"), required("complete")}};
  for (std::size_t state = 0; state < type.dispersions.size(); ++state)
    type.dispersions[state] = optional(concat("dispersion_", to_string(Damage(state + 1))))
                                  .value_or(optional("dispersion").value_or(usual_dispersions[state]));

  const std::array<double, 4> &limits = type.drift_limits;
  if (std::adjacent_find(limits.begin(), limits.end(), std::greater_equal<>()) != limits.end())
    throw InputError(table.where(row) + ": the drift limits do not rise from slight through moderate and "
                                        "extensive to complete. Give each a larger drift than the last.");
  if (const std::string doubt = doubt_about_floor_mass(type.floor_mass); !doubt.empty())
    warnings.push_back(table.where(row) + ": " + doubt);
  if (type.yield_drift > limits[1])
    warnings.push_back(table.where(row) + ": the yield_drift is above the limit of moderate damage, so "
                                          "buildings count as damaged while they are elastic.");
  if (!type.yield_drift && !type.strength && (type.hardening > 0 || type.overstrength))
    warnings.push_back(table.where(row) + ": without a yield_drift or a strength the type never yields, "
                                          "although it has a hardening or an overstrength.");
  return type;
}

} // namespace

std::string objection(const std::string_view quantity, const double value) {
  const auto &known = quantity_named(quantity);
  if (value >= known.lowest && value <= known.highest)
    return {};
  return concat(value, " is not between ", known.lowest, " and ", known.highest, ". ", known.remedy);
}

std::string doubt_about_floor_mass(const double value) {
  if (value >= 20 && value <= 5000)
    return {};
  return concat("A floor_mass of ", value, " kg/m2 is unusual; it is not in tonnes, nor for a whole floor.");
}

std::vector<BuildingType> built_in_types() {
  // A test keeps these equal to parameter_files/building_types.csv.
  constexpr std::array<double, 4> concrete{0.005, 0.01, 0.03, 0.08}, steel{0.006, 0.012, 0.03, 0.08};
  return {{"wood", {}, 3, 300, 0.118, 0.75, 0.125, 0.0029, {}, 0.087, 3, {0.004, 0.012, 0.04, 0.1}},
          {"masonry", {}, 3, 1000, 0.112, 0.75, 0.1, 0.0013, {}, 0.111, 2, {0.003, 0.006, 0.015, 0.035}},
          {"concrete frame low", 0, 3.3, 1000, 0.108, 0.72, 0.07, 0.0022, {}, 0.087, 3, concrete},
          {"concrete frame mid", 12, 3.3, 1000, 0.108, 0.72, 0.07, 0.0026, {}, 0.133, 3, concrete},
          {"concrete frame high", 25, 3.6, 1000, 0.108, 0.72, 0.07, 0.0023, {}, 0.181, 3, concrete},
          {"concrete wall", {}, 3, 1000, 0.118, 0.6, 0.07, 0.0027, {}, 0.079, 2.5, {0.004, 0.01, 0.03, 0.08}},
          {"steel frame", {}, 3.6, 700, 0.105, 0.79, 0.06, 0.0033, {}, 0.134, 3, steel},
          {"tower", 60, 4, 700, 0.03, 1, 0.06, 0.0041, {}, 0.181, 3, steel},
          {"elastic", {}, 3.3, 1000, 0.108, 0.72, 0.05, {}, {}, 0, {}, concrete}};
}

std::vector<BuildingType> read_types(const std::filesystem::path &file, Warnings &warnings) {
  const std::vector<std::string> known = column_names();
  const Table table(file, known, max_types);
  for (const Table::Column &column : table.columns())
    if (!column.name.empty() && std::none_of(known.begin(), known.end(), [&](const std::string &name) {
          return normalize_name(name) == column.name;
        }))
      warnings.push_back(
          concat(file.string(), ": the column ", excerpt(column.typed_name), " is unknown and ignored."));

  std::vector<BuildingType> types;
  std::set<std::string> names;
  std::set<double> default_heights;
  for (std::size_t row = 0; row < table.n_rows(); ++row) {
    const BuildingType &type = types.emplace_back(read_type(table, row, warnings));
    if (normalize_name(type.name).empty() || !names.insert(normalize_name(type.name)).second)
      throw InputError(concat(table.where(row), ": the name ", excerpt(type.name),
                              " is empty or repeated. Give each type a name of its own."));
    if (type.default_from && !default_heights.insert(*type.default_from).second)
      throw InputError(concat(table.where(row), ": another type is already the default from ",
                              *type.default_from, " m. Change default_from, or leave it empty."));
  }
  if (default_heights.count(0) == 0)
    throw InputError(file.string() + ": no type is the default for the lowest buildings. Give one row a "
                                     "default_from of 0.");
  return types;
}

} // namespace jiban
