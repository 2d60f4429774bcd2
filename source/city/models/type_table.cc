#include "city/models/type_table.h"

#include "tables/table.h"

#include <algorithm>
#include <set>

namespace jiban {
namespace {

constexpr std::size_t max_types = 1000;

/// The sensible values of a quantity.
struct SensibleRange {
  double lowest, highest;
  std::string_view remedy;
};

struct Bounds {
  Quantity quantity;
  SensibleRange range;
};

constexpr std::string_view fraction = "Give a fraction, not per cent.";
constexpr SensibleRange drift_limit{1e-5, 0.3, fraction};
constexpr SensibleRange logarithmic{0, 2,
                                    "Give the standard deviation of the natural logarithm, such as 0.4."};

using names::D;

// The columns of the table come first.
constexpr std::size_t n_columns = 19;
constexpr std::array<Bounds, 22> all_bounds{{
    {{"default_from", D::length}, {0, 1000, "Give a height in metres."}},
    {{"storey_height", D::length, "story height|floor height"}, {2, 100, "Give metres."}},
    {names::floor_mass, {1e-12, 1e5, "Give kg per m2 of one floor."}},
    {{"period_factor", D::number},
     {1e-3, 30, "Give the factor for a period in seconds and a height in metres."}},
    {{"period_exponent", D::number}, {0, 2, "Give the power of the height, such as 0.75."}},
    {names::building_damping, {0, 0.49, fraction}},
    {{"yield_drift", D::fraction}, {1e-5, 0.05, fraction}},
    {names::building_strength, {1e-3, 5, "Give the base shear at yield over the weight, not per cent."}},
    {names::hardening, {0, 0.99, fraction}},
    {{"overstrength", D::fraction}, {1, 100, "Give the ultimate strength over that at yield."}},
    {{"slight", D::fraction}, drift_limit},
    {{"moderate", D::fraction}, drift_limit},
    {{"extensive", D::fraction}, drift_limit},
    {{"complete", D::fraction}, drift_limit},
    {{"dispersion", D::fraction, "beta"}, logarithmic},
    {{"dispersion_slight", D::fraction, "slight dispersion|beta slight|slight beta"}, logarithmic},
    {{"dispersion_moderate", D::fraction, "moderate dispersion|beta moderate|moderate beta"}, logarithmic},
    {{"dispersion_extensive", D::fraction, "extensive dispersion|beta extensive|extensive beta"},
     logarithmic},
    {{"dispersion_complete", D::fraction, "complete dispersion|beta complete|complete beta"}, logarithmic},
    {names::building_period, {0.01, 30, "Give seconds."}},
    {{"height", D::length}, {1, 1000, "Give metres above the ground."}},
    {{"area", D::area}, {1e-6, 1e8, "Check the footprint and its projection."}},
}};

constexpr Quantity type_name{"name", D::text, "type"};

const Bounds &bounds_of(const std::string_view name) {
  return *std::find_if(all_bounds.begin(), all_bounds.end(),
                       [&](const Bounds &bounds) { return bounds.quantity.name == name; });
}

using Fields = std::map<std::string_view, std::optional<Table::Field>>;

BuildingType read_type(const Table &table, const Fields &fields, const std::size_t row, Warnings &warnings) {
  const auto required = [&](const std::string_view name) {
    const Table::Field field = fields.at(name).value();
    const double value = table.number(row, field);
    if (const std::string reason = objection(name, value); !reason.empty())
      table.refuse(row, field, reason);
    return value;
  };
  const auto optional = [&](const std::string_view name) {
    return table.optional_number(row, fields.at(name)) ? std::optional(required(name)) : std::nullopt;
  };

  BuildingType type{std::string(table.text(row, fields.at("name").value())),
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
    refuse_at(table.where(row), "the drift limits do not rise from slight through moderate and "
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
  const SensibleRange &known = bounds_of(quantity).range;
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
  std::vector<Quantity> known{type_name};
  for (std::size_t i = 0; i < n_columns; ++i)
    known.push_back(all_bounds[i].quantity);
  const Table table = Table::of(file, known, max_types);
  std::vector<std::vector<Quantity>> needs{{type_name}};
  for (const char *const name : {"storey_height", "floor_mass", "period_factor", "period_exponent", "damping",
                                 "slight", "moderate", "extensive", "complete"})
    needs.push_back({bounds_of(name).quantity});
  table.require(needs);
  Fields fields;
  for (const Quantity &quantity : known)
    fields[quantity.name] = table.find(quantity);
  for (const std::size_t column : table.other_columns(known)) {
    const Table::Column &other = table.columns()[column];
    // Without its yield_drift, for example, a type would stay elastic.
    for (const Quantity &quantity : known)
      if (!fields[quantity.name] && resembles(other.heading, quantity) && quantity.name != type_name.name)
        refuse_at(table.where_header(), "the column ", table.quoted(column), " is unknown. Did you mean '",
                  quantity.name, "'?");
    if (!other.name.empty())
      warnings.push_back(table.unknown(column));
  }

  std::vector<BuildingType> types;
  std::set<std::string> seen;
  std::set<double> default_heights;
  for (std::size_t row = 0; row < table.n_rows(); ++row) {
    const BuildingType &type = types.emplace_back(read_type(table, fields, row, warnings));
    if (normalize_name(type.name).empty() || !seen.insert(normalize_name(type.name)).second)
      refuse_at(table.where(row), "the name ", excerpt(type.name),
                " is empty or repeated. Give each type a name of its own.");
    if (type.default_from && !default_heights.insert(*type.default_from).second)
      refuse_at(table.where(row), "another type is already the default from ", *type.default_from,
                " m. Change default_from, or leave it empty.");
  }
  if (default_heights.count(0) == 0)
    refuse_at(file, "no type is the default for the lowest buildings. Give one row a default_from of 0.");
  return types;
}

} // namespace jiban
