#include "soil/layer_table.h"

#include "tables/table_cells.h"

#include <algorithm>
#include <set>

namespace jiban::soil {
namespace {

constexpr std::size_t max_layers = 1000;

/// The last one serves only to find the header.
std::vector<Quantity> layer_quantities() {
  using namespace names;
  return {layer_name,
          thickness,
          bottom,
          top,
          bottom_depth,
          top_depth,
          vs,
          vp,
          shear_modulus,
          youngs_modulus,
          poisson_ratio,
          density,
          unit_weight,
          damping,
          qs,
          qp,
          hmax,
          reference_strain,
          curve,
          vs_bottom,
          plasticity_index,
          ocr,
          k0,
          uniformity,
          grain_size,
          strength,
          cohesion,
          friction_angle,
          thickness_letter};
}

/// The columns without which the physics changes unseen, and words that betray them under a wrong heading.
constexpr std::pair<Quantity, std::string_view> telltales[] = {
    {names::hmax, "hmax|hmx|maxdamp|dampingmax"},
    {names::reference_strain, "strain|gammar|gamma0|ひずみ"},
    {names::curve, "curv|backbone|nonlinear|reduction|G/Gmax|G/G0|soil model"},
    {names::strength, "strength|undrained"},
    {names::cohesion, "cohes"},
    {names::friction_angle, "friction"},
    {names::plasticity_index, "plastic"}};

} // namespace

LayerTable::LayerTable(const std::filesystem::path &file, const bool has_terrain,
                       const std::vector<std::string> &headings, Warnings &warnings)
    : Table(Table::of(file, layer_quantities(), max_layers + 1, headings)), warnings(warnings) {
  for (const Quantity &quantity : layer_quantities())
    if (fields_.count(quantity.name) == 0)
      fields_[quantity.name] = find(quantity);
  const auto is_used = [&](const std::size_t column) {
    return std::any_of(fields_.begin(), fields_.end(), [&](const auto &own) { return own.second == column; });
  };
  for (const Quantity &letter : {names::thickness_letter, names::damping_letter})
    if (!has(letter))
      for (const Field &candidate : find_all(letter))
        if (!has(letter) && !is_used(candidate))
          fields_[letter.name] = candidate;

  for (const std::size_t column : other_columns({}))
    if (const Column &heading = columns()[column]; heading.name.empty() && !heading.typed_name.empty())
      warnings.push_back(concat(file.string(), ": the column ", quoted(column),
                                " is ignored, as Ground/Profile headings does not list it."));
    else if (!is_used(column))
      check_unused_column(column);

  std::vector<std::vector<Quantity>> needs{{names::vs, names::shear_modulus},
                                           {names::density, names::unit_weight}};
  if (has(names::youngs_modulus) && has(names::poisson_ratio))
    needs.erase(needs.begin());
  if (!has(names::damping) && !has(names::curve))
    needs.push_back({names::damping, names::qs});
  // A table for a mesh file needs no geometry, so its lack alone is for the caller to judge.
  const auto is_met = [&](const std::vector<Quantity> &choices) {
    return std::any_of(choices.begin(), choices.end(), [&](const Quantity &choice) { return find(choice); });
  };
  if (!has_terrain && !has(names::thickness) && !has(names::top) && !has(names::top_depth) &&
      !std::all_of(needs.begin(), needs.end(), is_met))
    needs.push_back({names::thickness, names::bottom_depth, names::bottom});
  require(needs);
  if (n_rows() < 2)
    refuse_at(file, "the table has fewer than two rows. Give at least one layer, and the "
                    "half-space in the last row.");
}

void LayerTable::check_unused_column(const std::size_t column) const {
  const Column &heading = columns()[column];
  Cell cell{this, &warnings, 0, Field{column}};
  while (cell.row < n_rows() && !cell.is_filled())
    ++cell.row;
  for (const auto &[quantity, words] : telltales)
    if (!has(quantity) && cell.row < n_rows() &&
        (resembles(heading.heading, quantity) ||
         match_heading(heading.heading, {quantity.name, Dimension::text, {}, words})))
      refuse_at(where_header(), "the column ", quoted(column),
                " is unknown, and the soil would be another without it. Name it '", quantity.name,
                "' if that is meant, or remove it.");
  if (heading.name.empty() && cell.row < n_rows())
    cell.warn("the column has no name and is ignored.");
  // A second name, or a value in a second unit, is no news.
  else if (!heading.name.empty() && Vocabulary(layer_quantities()).count_named({heading.heading}) == 0)
    warnings.push_back(unknown(column));
  else if (!heading.name.empty() && !match_heading(heading.heading, names::layer_name))
    warnings.push_back(concat(file().string(), ": the column ", excerpt(heading.heading),
                              " is ignored, as another gives the same quantity."));
}

bool Cell::is_filled() const {
  static const std::set<std::string> empty_words{"na", "n/a", "nan", "none", "null"};
  return !table::is_empty_cell(text()) && empty_words.count(normalize_name(text())) == 0;
}

bool Cell::names_file() const {
  const std::string cell = text();
  return is_filled() && !table::cell_number(cell) && !table::starts_with_formula_error(cell) &&
         (has_file_extension(cell) || cell.find_first_of("/\\") != std::string::npos);
}

std::filesystem::path Cell::existing_file() const {
  std::filesystem::path file;
  try {
    file = typed_path(text(), std::filesystem::absolute(table->file()).parent_path());
  } catch (const InputError &error) {
    refuse(error.what());
  }
  if (std::error_code ignored; !std::filesystem::exists(file, ignored))
    refuse("there is no file ", file.string(), ". Give its path relative to the layer table.");
  return file;
}

} // namespace jiban::soil
