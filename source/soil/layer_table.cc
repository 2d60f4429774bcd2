#include "soil/layer_table.h"

#include "base/text_names.h"
#include "tables/table_cells.h"

#include <algorithm>
#include <set>

namespace jiban::soil {
namespace {

constexpr std::size_t max_layers = 1000;

struct LayerColumn {
  Quantity quantity;
  OptionalField LayerTable::*field;

  /// For a column without which the physics changes unseen: words that betray it under a wrong heading.
  std::string_view telltales = {};
};

constexpr LayerColumn layer_columns[] = {
    {names::layer_name, &LayerTable::name},
    {names::thickness, &LayerTable::thickness},
    {names::bottom, &LayerTable::bottom},
    {names::top, &LayerTable::top},
    {names::bottom_depth, &LayerTable::bottom_depth},
    {names::top_depth, &LayerTable::top_depth},
    {names::vs, &LayerTable::vs},
    {names::vp, &LayerTable::vp},
    {names::shear_modulus, &LayerTable::shear_modulus},
    {names::youngs_modulus, &LayerTable::youngs_modulus},
    {names::poisson_ratio, &LayerTable::poisson_ratio},
    {names::density, &LayerTable::density},
    {names::unit_weight, &LayerTable::unit_weight},
    {names::damping, &LayerTable::damping},
    {names::qs, &LayerTable::qs},
    {names::qp, &LayerTable::qp},
    {names::hmax, &LayerTable::hmax, "hmax|hmx|maxdamp|dampingmax"},
    {names::reference_strain, &LayerTable::reference_strain, "strain|gammar|gamma0|ひずみ"},
    {names::curve, &LayerTable::curve, "curv|backbone|nonlinear|reduction|G/Gmax|G/G0|soil model"},
    {names::thickness_letter, &LayerTable::thickness},
    {names::damping_letter, &LayerTable::damping}};

std::vector<Quantity> layer_quantities() {
  std::vector<Quantity> quantities;
  for (const LayerColumn &column : layer_columns)
    if (column.quantity.other_names != names::damping_letter.other_names)
      quantities.push_back(column.quantity);
  return quantities;
}

} // namespace

LayerTable::LayerTable(const std::filesystem::path &file, const bool has_terrain,
                       const std::vector<std::string> &headings, Warnings &warnings)
    : Table(Table::of(file, layer_quantities(), max_layers + 1, headings)), file_(file) {
  std::set<std::size_t> used;
  for (const auto &[quantity, member, telltales] : layer_columns) {
    OptionalField &field = this->*member;
    if (field)
      continue;
    const bool is_letter = quantity.other_names == names::thickness_letter.other_names ||
                           quantity.other_names == names::damping_letter.other_names;
    if (!is_letter)
      field = find(quantity);
    else
      for (const Field &candidate : find_all(quantity))
        if (!field && used.count(candidate) == 0)
          field = candidate;
    if (field)
      used.insert(*field);
  }

  for (const std::size_t column : other_columns({}))
    if (const Column &heading = columns()[column]; heading.name.empty() && !heading.typed_name.empty())
      warnings.push_back(concat(file.string(), ": the column ", excerpt(heading.typed_name),
                                " is ignored, as Ground/Profile headings does not list it."));
    else if (used.count(column) == 0)
      check_unused_column(column, warnings);

  std::vector<std::vector<Quantity>> needs{{names::vs, names::shear_modulus},
                                           {names::density, names::unit_weight}};
  if (youngs_modulus && poisson_ratio)
    needs.erase(needs.begin());
  if (!damping && !curve)
    needs.push_back({names::damping, names::qs});
  // A table for a mesh file needs no geometry, so its lack alone is for the caller to judge.
  const auto is_met = [&](const std::vector<Quantity> &choices) {
    return std::any_of(choices.begin(), choices.end(), [&](const Quantity &choice) { return find(choice); });
  };
  if (!has_terrain && !thickness && !top && !top_depth && !std::all_of(needs.begin(), needs.end(), is_met))
    needs.push_back({names::thickness, names::bottom_depth, names::bottom});
  require(needs);
  if (n_rows() < 2)
    throw InputError(file.string() + ": the table has fewer than two rows. Give at least one layer, and the "
                                     "half-space in the last row.");
}

void LayerTable::check_unused_column(const std::size_t column, Warnings &warnings) const {
  const Column &heading = columns()[column];
  std::size_t row = 0;
  while (row < n_rows() && !is_filled(row, Field{column}))
    ++row;
  for (const auto &[quantity, member, telltales] : layer_columns)
    if (!telltales.empty() && !(this->*member) && row < n_rows() &&
        (resembles(heading.heading, quantity) ||
         match_heading(heading.heading, {quantity.name, Dimension::text, {}, telltales})))
      throw InputError(concat(where_header(), ": the column ", excerpt(heading.typed_name),
                              " is unknown, and the soil would stay elastic without it. Name it '",
                              quantity.name, "' if that is meant, or remove it."));
  if (heading.name.empty() && row < n_rows())
    warnings.push_back(where(row, column) + ": the column has no name and is ignored.");
  // A second name, or a value in a second unit, is no news.
  else if (!heading.name.empty() && Vocabulary(layer_quantities()).count_named({heading.heading}) == 0)
    warnings.push_back(
        concat(file_.string(), ": the column ", excerpt(heading.typed_name), " is unknown and ignored."));
  else if (!heading.name.empty() && !match_heading(heading.heading, names::layer_name))
    warnings.push_back(concat(file_.string(), ": the column ", excerpt(heading.heading),
                              " is ignored, as another gives the same quantity."));
}

bool LayerTable::is_filled(const std::size_t row, const OptionalField &field) const {
  static const std::set<std::string> empty_words{"na", "n/a", "nan", "none", "null"};
  return field && !table::is_empty_cell(text(row, *field)) &&
         empty_words.count(normalize_name(text(row, *field))) == 0;
}

std::optional<double> LayerTable::value(const std::size_t row, const OptionalField &field) const {
  return is_filled(row, field) ? optional_number(row, field) : std::nullopt;
}

bool LayerTable::names_file(const std::size_t row, const OptionalField &field) const {
  if (!is_filled(row, field))
    return false;
  const std::string_view cell = text(row, field.value());
  return !table::cell_number(cell) && !table::starts_with_formula_error(cell) &&
         (has_file_extension(cell) || cell.find_first_of("/\\") != std::string_view::npos);
}

std::filesystem::path LayerTable::existing_file(const std::size_t row, const Field &field) const {
  std::filesystem::path file;
  try {
    file = typed_path(std::string(text(row, field)), std::filesystem::absolute(file_).parent_path());
  } catch (const InputError &error) {
    refuse(row, field, error.what());
  }
  if (std::error_code ignored; !std::filesystem::exists(file, ignored))
    refuse(row, field, "there is no file ", file.string(), ". Give its path relative to the layer table.");
  return file;
}

} // namespace jiban::soil
