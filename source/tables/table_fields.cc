// The members of Table that find quantities and convert their units.

#include "tables/table.h"
#include "tables/table_cells.h"

#include <algorithm>
#include <cmath>

namespace jiban {

std::vector<Table::Field> Table::find_all(const Quantity &quantity) const {
  std::vector<Field> fields;
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    const std::optional<HeadingMatch> match = match_heading(columns_[c].heading, quantity);
    if (!match)
      continue;
    const std::string &unit = match->unit.empty() ? columns_[c].unit_below : match->unit;
    Field field{c, quantity.dimension, 1, false, match->rank};
    if (!unit.empty() && quantity.dimension != Dimension::text) {
      const std::optional<double> factor = unit_factor(unit, quantity.dimension);
      // A short heading with another kind of unit is another quantity, as `N (blows)` is not north.
      if (!factor && match->rank > 0 && columns_[c].name.size() <= 2)
        continue;
      if (!factor)
        throw InputError(concat(where_header(), ", column ", quoted(c), ": the unit ", excerpt(unit),
                                " is not one of ", quantity.name, ". Give ", usual_units(quantity.dimension),
                                "."));
      field.factor = *factor;
      field.has_unit = true;
    }
    fields.push_back(field);
  }
  return fields;
}

std::optional<Table::Field> Table::find(const Quantity &quantity) const {
  std::vector<Field> fields = find_all(quantity);
  if (fields.empty())
    return std::nullopt;
  // Of one quantity in two units, the one in SI is less likely to be rounded.
  std::stable_sort(fields.begin(), fields.end(), [](const Field &a, const Field &b) {
    return std::pair(a.rank, a.factor != 1) < std::pair(b.rank, b.factor != 1);
  });
  const Field &best = fields[0];
  const auto is_symbol = [&](const Field &field) { return columns_[field].name.size() <= 2; };
  const auto agrees = [&](const Field &other) {
    for (std::size_t row = 0; row < n_rows(); ++row)
      if (text(row, best) != text(row, other) || best.factor != other.factor) {
        if (best.factor == other.factor)
          return false;
        const double a = optional_number(row, best).value_or(0), b = optional_number(row, other).value_or(0);
        if (std::abs(a - b) > 0.05 * std::abs(a))
          return false;
      }
    return true;
  };
  for (auto other = fields.begin() + 1; other != fields.end(); ++other) {
    const bool is_outranked =
        other->rank > best.rank &&
        (best.rank == 0 || best.dimension == Dimension::text || (is_symbol(*other) && !is_symbol(best)));
    if (!is_outranked && !agrees(*other))
      refuse_at(where_header(), "the column '", quantity.name, "' appears twice, as ",
                excerpt(columns_[best].heading), " and ", excerpt(columns_[*other].heading),
                ". Remove or rename one.");
  }
  return best;
}

Table::Field Table::field(const Quantity &quantity) const {
  require({{quantity}});
  return find(quantity).value();
}

void Table::require(const std::vector<std::vector<Quantity>> &needs) const {
  std::string missing;
  std::size_t n_missing = 0;
  for (const std::vector<Quantity> &choices : needs) {
    if (std::any_of(choices.begin(), choices.end(), [&](const Quantity &choice) { return find(choice); }))
      continue;
    missing += concat(n_missing++ == 0 ? "'" : ", '", choices.at(0).name, "'");
    for (std::size_t i = 1; i < choices.size(); ++i)
      missing += concat(i == 1 ? " (or '" : " or '", choices[i].name, i + 1 == choices.size() ? "')" : "'");
  }
  if (n_missing == 0)
    return;
  std::string list;
  for (std::size_t c = 0; c < std::min<std::size_t>(columns_.size(), 20); ++c)
    list += (c == 0 ? "" : ", ") + quoted(c);
  throw InputError(concat(where_header(), n_missing == 1 ? ": the column " : ": the columns ", missing,
                          n_missing == 1 ? " is" : " are", " missing; the header has ", list,
                          n_missing == 1 ? ". Add the column or correct its name."
                                         : ". Add the columns or correct their names."));
}

std::vector<std::size_t> Table::other_columns(const std::vector<Quantity> &quantities) const {
  std::vector<bool> is_known(columns_.size());
  for (const Quantity &quantity : quantities)
    if (const std::optional<Field> found = find(quantity))
      is_known[*found] = true;
  std::vector<std::size_t> others;
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    bool is_used = !columns_[c].name.empty();
    for (std::size_t row = 0; row < n_rows() && !is_used; ++row)
      is_used = !text(row, c).empty();
    if (is_used && !is_known[c])
      others.push_back(c);
  }
  return others;
}

bool Table::states_unit(std::size_t row, const Field &field) const {
  return field.has_unit || unit_factor(split_measure(text(row, field)).unit, field.dimension);
}

std::optional<double> Table::optional_number(std::size_t row, const Field &field) const {
  const Measure measure = split_measure(text(row, field));
  const std::optional<double> factor =
      measure.number.empty() || measure.unit.empty() || to_number(measure.unit)
          ? std::nullopt
          : unit_factor(measure.unit, field.dimension);
  if (factor && field.has_unit && *factor != field.factor)
    refuse(row, field, "the unit of ", excerpt(text(row, field)),
           " contradicts the header. Correct one of them.");
  const std::optional<double> typed = number_in(factor ? measure.number : text(row, field), row, field);
  if (!typed)
    return std::nullopt;
  // Dividing makes 3 % the same number as 0.03.
  const double scale = factor.value_or(field.factor), value = scale == 0.01 ? *typed / 100 : *typed * scale;
  if (!std::isfinite(value))
    refuse(row, field, excerpt(text(row, field)), " is too large. Check the number and its unit.");
  return value;
}

double Table::number(std::size_t row, const Field &field) const {
  const std::optional<double> value = optional_number(row, field);
  return value ? *value : number(row, field.column);
}

} // namespace jiban
