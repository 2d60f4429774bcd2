// A table may place a layer's underside by a thickness, a depth or an elevation, or by the top of the next
// row.

#include "base/text_names.h"
#include "soil/layer_table.h"

#include <algorithm>
#include <set>

namespace jiban::soil {
namespace {

constexpr double max_thickness = 1e6;

// Smaller values underflow in the mesh.
constexpr double min_thickness = 1e-6;

// Elevations and thicknesses are typed to the millimetre at best.
constexpr double elevation_tolerance = 1e-3;

/// A column of depths or elevations.
struct Level {
  Field field;
  bool is_top, is_depth;
};

/// A cell that places an underside.
struct Place {
  std::size_t row;
  Field field;
  double value;
};

bool mentions(const std::string &text, const std::string_view words) {
  return match_heading(normalize_name(text) + '.', {"?", Dimension::text, {}, words}).has_value();
}

class UndersideReader {
public:
  UndersideReader(const LayerTable &table, const bool has_terrain, Warnings &warnings)
      : table_(table), warnings_(warnings), is_flat_(!has_terrain) {
    find_levels();
    for (const Level &level : levels_)
      if (const std::optional<double> first = level.is_top ? table_.value(0, level.field) : std::nullopt) {
        if (level.is_depth && *first != 0)
          table_.refuse(0, level.field, "the first layer starts at a depth of ", *first,
                        " m. Start it at 0, or add a row for the ground above it.");
        if (!level.is_depth)
          top_elevation_ = *first;
      }
  }

  bool has_geometry() const {
    for (std::size_t row = 0; row < table_.n_layers(); ++row)
      if (table_.is_filled(row, table_.thickness) ||
          std::any_of(levels_.begin(), levels_.end(), [&](const Level &level) {
            return table_.is_filled(level.is_top ? row + 1 : row, level.field);
          }))
        return true;
    return false;
  }

  /// Rows must be read from the top down.
  void read(const std::size_t row, Layer &layer) {
    const std::optional<Place> depth = place(row, true), elevation = place(row, false);
    if (read_raster(row, layer, depth || elevation))
      return;
    std::optional<Place> thickness;
    if (const auto value = table_.value(row, table_.thickness))
      thickness = {row, table_.thickness.value(), *value};
    if (thickness && thickness->value <= 0)
      refuse(*thickness, thickness->value,
             " is not positive. Give the thickness in metres, or remove the layer.");
    if (depth && depth->value <= last_depth_)
      refuse(*depth, depth->value, " is not below the depth of ", last_depth_,
             " m above it. Give depths, which grow downward, and list the layers from the top down.");

    if (elevation && !is_flat_) {
      if (thickness || depth)
        refuse(*elevation, "a bottom beside a thickness or depth is ambiguous where the layers are not flat. "
                           "Give only one of them.");
      if (elevation->value >= last_elevation_)
        refuse(*elevation, elevation->value, " is not below the bottom of an earlier layer at ",
               last_elevation_,
               ". Give elevations, not depths, or name the column depth. List the layers from the top down.");
      layer.bottom = elevation->value;
      is_parallel_ = false;
    } else if (depth && !is_parallel_) {
      if (thickness)
        refuse(*depth,
               "a depth beside a thickness is ambiguous under an uneven layer. Give only one of them.");
      layer.depth = depth->value;
    } else {
      layer.thickness = agreed_thickness(row, thickness, depth, elevation);
      top_elevation_ -= layer.thickness;
    }
    last_depth_ = depth ? depth->value : last_depth_ + (is_parallel_ ? layer.thickness : 0);
    last_elevation_ = elevation ? elevation->value : last_elevation_;
  }

  void check_half_space(const std::string &name) const {
    const std::size_t row = table_.n_layers();
    std::vector<OptionalField> fields{table_.thickness};
    for (const Level &level : levels_)
      if (!level.is_top)
        fields.emplace_back(level.field);
    static const std::set<std::string> endless{"inf", "+inf",       "infinity", "infinite",
                                               "∞",   "half space", "halfspace"};
    for (const OptionalField &field : fields) {
      if (!field || !table_.is_filled(row, field) ||
          endless.count(normalize_name(table_.text(row, *field))) > 0 ||
          (field == table_.thickness && !table_.names_file(row, field) && table_.value(row, field) == 0))
        continue;
      if (!mentions(name, "half space"))
        table_.refuse(
            row, *field,
            "the last row is the half-space, which has no thickness or bottom. Leave the cell empty "
            "or write a dash, or add a row for the half-space.");
      warnings_.push_back(table_.where(row, *field) +
                          ": the half-space has no underside, so this is ignored.");
    }
  }

private:
  template <typename... Pieces>
  [[noreturn]] void refuse(const Place &place, const Pieces &...pieces) const {
    table_.refuse(place.row, place.field, pieces...);
  }

  /// The heading tells depths from elevations. Where it is only `top`, the order of the numbers does.
  void find_levels() {
    const auto number = [&](const std::size_t row, const OptionalField &field) {
      return table_.names_file(row, field) ? std::nullopt : table_.value(row, field);
    };
    const std::optional<double> first = number(0, table_.top),
                                next = table_.bottom ? number(0, table_.bottom) : number(1, table_.top);
    const bool grows_down = first && next && *next > *first;
    const auto add = [&](const OptionalField &field, const bool is_top, const bool is_depth) {
      if (!field)
        return;
      const Table::Column &column = table_.columns()[*field];
      const std::string heading = column.heading + column.unit_below;
      levels_.push_back(
          {*field, is_top,
           !mentions(heading, "elev|asl|msl|標高") && (is_depth || mentions(heading, "bgl|bgs|GL-m"))});
    };
    add(table_.bottom, false, grows_down);
    add(table_.top, true, grows_down);
    add(table_.top_depth, true, true);

    const bool are_tops = !table_.top_depth && !table_.top && number(0, table_.bottom_depth) == 0;
    if (are_tops)
      warnings_.push_back(table_.where(0, table_.bottom_depth.value()) +
                          ": the depths start at 0, so they are taken as the tops of the layers. Name the "
                          "column depth_top to confirm.");
    add(table_.bottom_depth, are_tops, true);
  }

  /// The depth or the elevation of a row's underside as a number, on which all its cells must agree.
  std::optional<Place> place(const std::size_t row, const bool is_depth) const {
    std::optional<Place> found;
    for (const Level &level : levels_) {
      const std::size_t at = level.is_top ? row + 1 : row;
      if (level.is_depth != is_depth || !table_.is_filled(at, level.field) ||
          table_.names_file(at, level.field))
        continue;
      const Place here{at, level.field, table_.number(at, level.field)};
      if (std::abs(here.value) > max_thickness)
        refuse(here, "this is beyond the limit of ", max_thickness / 1000, " km. Give metres.");
      if (found && std::abs(here.value - found->value) > elevation_tolerance)
        refuse(here, here.value, " m leaves a gap or an overlap, as the layer ends at ", found->value,
               " m in ", table_.where(found->row, found->field),
               ". Start each layer where the last one ends.");
      found = found.value_or(here);
    }
    return found;
  }

  /// False if the row names no raster.
  bool read_raster(const std::size_t row, Layer &layer, const bool has_level) {
    std::size_t n_given = has_level ? 1 : 0;
    std::optional<Place> raster;
    const auto take = [&](const std::size_t at, const Field &field, std::filesystem::path &path) {
      if (!table_.names_file(at, field))
        return;
      const std::filesystem::path file = table_.existing_file(at, field);
      n_given += path == file ? 0 : 1;
      path = file;
      raster = {at, field, 0};
      if (field.factor != 1)
        refuse(*raster, "the unit in the header does not convert a raster. Remove it, and state the unit in "
                        "the raster.");
    };
    if (table_.thickness)
      take(row, *table_.thickness, layer.thickness_raster);
    for (const Level &level : levels_)
      take(level.is_top ? row + 1 : row, level.field,
           level.is_depth ? layer.depth_raster : layer.bottom_raster);
    if (!raster)
      return false;
    if (n_given > 1 || (layer.thickness_raster.empty() && table_.is_filled(row, table_.thickness)))
      refuse(*raster,
             "a raster beside another thickness, depth or bottom is ambiguous. Give only one of them.");
    if (mentions(layer.bottom_raster.stem().string(), "depth|thick|isopach"))
      warnings_.push_back(
          table_.where(raster->row, raster->field) +
          ": the raster is read as elevations, although its name suggests otherwise. If it holds "
          "depths or thicknesses, name the column depth or thickness.");
    is_flat_ = is_parallel_ = false;
    return true;
  }

  double agreed_thickness(const std::size_t row, const std::optional<Place> &thickness,
                          const std::optional<Place> &depth, const std::optional<Place> &elevation) {
    std::optional<Place> result = thickness;
    if (depth) {
      const double own = depth->value - last_depth_;
      // Logs round depths and thicknesses each by themselves.
      if (result && std::abs(own - result->value) > std::clamp(0.02 * own, elevation_tolerance, 0.11))
        refuse(*depth, depth->value, " contradicts the thickness, which puts the underside at a depth of ",
               last_depth_ + result->value, ". Give only one of them.");
      result = result.value_or(Place{depth->row, depth->field, own});
    }
    if (elevation) {
      // A log whose heading says so gives elevations above a datum, not below the surface.
      if (row == 0 && result && elevation->field.rank > 0 && !table_.top)
        top_elevation_ = elevation->value + result->value;
      const double own = top_elevation_ - elevation->value;
      if (own <= 0)
        refuse(*elevation, elevation->value, " is not below the top of the layer at ", top_elevation_,
               ". Give an elevation, not a depth: 20 m below a surface at 0 is -20. For depths, name the "
               "column depth.");
      if (result && std::abs(own - result->value) > elevation_tolerance)
        refuse(*elevation, elevation->value, " contradicts the thickness, which puts the bottom at ",
               top_elevation_ - result->value, ". Give only one of them.");
      result = result.value_or(Place{elevation->row, elevation->field, own});
    }
    if (!result)
      table_.refuse(
          row, table_.thickness ? *table_.thickness : levels_.at(0).field,
          "the layer has no thickness, depth or bottom. Give one; only the last row, the half-space, "
          "goes without.");
    if (result->value < min_thickness)
      refuse(*result, "the layer is thinner than the limit of ", min_thickness,
             " m. Give metres, or remove the layer.");
    if (result->value > max_thickness)
      refuse(*result, "the layer is thicker than the limit of ", max_thickness / 1000, " km. Give metres.");
    return result->value;
  }

  const LayerTable &table_;
  Warnings &warnings_;
  std::vector<Level> levels_;
  bool is_flat_;            ///< Whether the top of the next layer is level, at `top_elevation_`.
  bool is_parallel_ = true; ///< Whether it follows the surface, at `last_depth_`.
  double top_elevation_ = 0, last_depth_ = 0, last_elevation_ = HUGE_VAL;
};

} // namespace

void read_undersides(const LayerTable &table, const bool has_terrain, std::vector<Layer> &layers,
                     Warnings &warnings) {
  UndersideReader reader(table, has_terrain, warnings);
  if (reader.has_geometry())
    for (std::size_t row = 0; row < layers.size(); ++row)
      reader.read(row, layers[row]);
  reader.check_half_space(table.name ? std::string(table.text(table.n_layers(), *table.name)) : "");
}

} // namespace jiban::soil
