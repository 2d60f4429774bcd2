// Footprints in a table. GDAL reads tables too, but not the titles and units of the project's tables.

#include "geo/features.h"
#include "tables/table_cells.h"

#include <iomanip>

namespace jiban::geo {
namespace {

/// A `.prj` file of the same name states the table's projection.
void read_projection_file(const std::filesystem::path &table, Features &features) {
  const auto file = std::filesystem::path(table).replace_extension(".prj");
  if (std::error_code ignored; !std::filesystem::exists(std::filesystem::symlink_status(file, ignored)))
    return;
  std::string text;
  for (const std::string &line : read_lines(file))
    text += line + " ";
  if (OGRSpatialReference local; local.importFromWkt(text.c_str()) == OGRERR_NONE && local.IsLocal()) {
    features.local_unit = local_unit(file, &local);
    return;
  }
  try {
    features.stated = Projection(text);
  } catch (const InputError &error) {
    refuse(file, error.what());
  }
}

} // namespace

Features read_feature_table(const FootprintSettings &settings, FieldRoles &roles) {
  const Table table = Table::of(settings.file, roles.quantities(), max_features);
  std::vector<std::pair<std::string, std::optional<Role>>> sources; // By column.
  std::set<std::string> seen;
  for (const Table::Column &column : table.columns()) {
    const bool has_unit_below = !column.unit_below.empty() && split_heading(column.heading).unit.empty();
    const std::string name =
        has_unit_below ? concat(column.heading, " (", column.unit_below, ")") : column.heading;
    const auto &found = roles.add(name).roles;
    if (!found.empty() && (found.begin()->first == Role::height || found.begin()->first == Role::outline) &&
        !seen.insert(normalize_name(name)).second)
      throw InputError(concat(table.where_header(), ": the column ", excerpt(name),
                              " appears twice. Remove or rename one."));
    sources.emplace_back(name, found.empty() ? std::nullopt : std::optional(found.rbegin()->first));
  }
  const bool has_outlines = roles.has(Role::outline);
  const bool in_degrees = roles.has(Role::longitude) || roles.has(Role::latitude);
  if (!has_outlines && !in_degrees && !roles.has(Role::east) && !roles.has(Role::north))
    table.require({{names::outline}});
  else if (!has_outlines)
    table.require({{in_degrees ? names::longitude : names::east},
                   {in_degrees ? names::latitude : names::north},
                   {names::footprint_area, names::outline}});

  Features features;
  for (std::size_t row = 0; row < table.n_rows(); ++row) {
    Feature &feature = features.add(settings.file);
    feature.fault = "no geometry";
    for (std::size_t column = 0; column < sources.size(); ++column) {
      const auto &[name, role] = sources[column];
      std::string text(table.text(row, column));
      // The rest of the table may tell what the mark in 1,200 is.
      if ((role >= Role::first_number || (role == Role::area && !has_outlines)) &&
          table::may_group_thousands(text))
        text = concat(std::setprecision(15), table.number(row, column));
      roles.assign(feature, name, text);
    }
    feature.id = feature[Role::id].text;
    set_shape_from_values(feature, features);
  }
  read_projection_file(settings.file, features);
  return features;
}

} // namespace jiban::geo
