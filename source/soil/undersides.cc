// A table may place a layer's underside by a thickness, a depth or an elevation, or by the top of the next
// row.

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
  Quantity quantity;
  bool is_top, is_depth;
};

/// A cell that places an underside.
struct Place : Cell {
  double metres;
};

bool mentions(const std::string &text, const std::string_view words) {
  return match_heading(normalize_name(text) + '.', {"?", Dimension::text, {}, words}).has_value();
}

class UndersideReader {
public:
  UndersideReader(const LayerTable &table, const bool has_terrain) : table_(table), is_flat_(!has_terrain) {
    find_levels();
    for (const Level &level : levels_) {
      const Cell top = table_(0, level.quantity);
      const std::optional<double> first = level.is_top ? top.value() : std::nullopt;
      if (level.is_depth && first.value_or(0) != 0)
        top.refuse("the first layer starts at a depth of ", *first,
                   " m. Start it at 0, or add a row for the ground above it.");
      if (!level.is_depth && first)
        top_elevation_ = *first;
    }
  }

  bool has_geometry() const {
    for (std::size_t row = 0; row < table_.n_layers(); ++row)
      if (table_(row, names::thickness).is_filled() ||
          std::any_of(levels_.begin(), levels_.end(),
                      [&](const Level &level) { return underside(row, level).is_filled(); }))
        return true;
    return false;
  }

  /// Rows must be read from the top down.
  void read(const std::size_t row, Layer &layer) {
    const std::optional<Place> depth = place(row, true), elevation = place(row, false);
    if (read_raster(row, layer, depth || elevation))
      return;
    std::optional<Place> thickness;
    if (const Cell cell = table_(row, names::thickness); cell.is_filled())
      thickness = {cell, cell.number()};
    if (thickness && thickness->metres <= 0)
      thickness->refuse(thickness->metres,
                        " is not positive. Give the thickness in metres, or remove the layer.");
    if (depth && depth->metres <= last_depth_)
      depth->refuse(depth->metres, " is not below the depth of ", last_depth_,
                    " m above it. Give depths, which grow downward, and list the layers from the top down.");

    if (elevation && !is_flat_) {
      if (thickness || depth)
        elevation->refuse("a bottom beside a thickness or depth is ambiguous where the layers are not flat. "
                          "Give only one of them.");
      if (elevation->metres >= last_elevation_)
        elevation->refuse(
            elevation->metres, " is not below the bottom of an earlier layer at ", last_elevation_,
            ". Give elevations, not depths, or name the column depth. List the layers from the top down.");
      layer.bottom = elevation->metres;
      is_parallel_ = false;
    } else if (depth && !is_parallel_) {
      if (thickness)
        depth->refuse(
            "a depth beside a thickness is ambiguous under an uneven layer. Give only one of them.");
      layer.depth = depth->metres;
    } else {
      layer.thickness = agreed_thickness(row, thickness, depth, elevation);
      top_elevation_ -= layer.thickness;
    }
    last_depth_ = depth ? depth->metres : last_depth_ + (is_parallel_ ? layer.thickness : 0);
    last_elevation_ = elevation ? elevation->metres : last_elevation_;
  }

  void check_half_space() const {
    const std::size_t row = table_.n_layers();
    std::vector<Cell> cells{table_(row, names::thickness)};
    for (const Level &level : levels_)
      if (!level.is_top)
        cells.push_back(underside(row, level));
    static const std::set<std::string> endless{"inf", "+inf",       "infinity", "infinite",
                                               "∞",   "half space", "halfspace"};
    for (const Cell &cell : cells) {
      if (!cell.is_filled() || endless.count(normalize_name(cell.text())) > 0 ||
          (cell.field == cells[0].field && !cell.names_file() && cell.number() == 0))
        continue;
      if (!mentions(table_(row, names::layer_name).text(), "half space"))
        cell.refuse("the last row is the half-space, which has no thickness or bottom. Leave the cell empty "
                    "or write a dash, or add a row for the half-space.");
      cell.warn("the half-space has no underside, so this is ignored.");
    }
  }

private:
  /// The cell in a column of levels that places a row's underside.
  Cell underside(const std::size_t row, const Level &level) const {
    return table_(level.is_top ? row + 1 : row, level.quantity);
  }

  /// The heading tells depths from elevations. Where it is only `top`, the order of the numbers does.
  void find_levels() {
    const auto number = [&](const std::size_t row, const Quantity &quantity) {
      return table_(row, quantity).names_file() ? std::nullopt : table_(row, quantity).value();
    };
    const std::optional<double> first = number(0, names::top);
    const std::optional<double> next =
        table_.has(names::bottom) ? number(0, names::bottom) : number(1, names::top);
    const bool grows_down = first && next && *next > *first;
    const bool are_tops =
        !table_.has(names::top_depth) && !table_.has(names::top) && number(0, names::bottom_depth) == 0;
    if (are_tops)
      table_(0, names::bottom_depth)
          .warn("the depths start at 0, so they are taken as the tops of the layers. Name the "
                "column depth_top to confirm.");
    for (Level level : {Level{names::bottom, false, grows_down},
                        {names::top, true, grows_down},
                        {names::top_depth, true, true},
                        {names::bottom_depth, are_tops, true}})
      if (const OptionalField field = table_(0, level.quantity).field) {
        const std::string heading = table_.columns()[*field].heading + table_.columns()[*field].unit_below;
        level.is_depth =
            !mentions(heading, "elev|asl|msl|標高") && (level.is_depth || mentions(heading, "bgl|bgs|GL-m"));
        levels_.push_back(level);
      }
  }

  /// The depth or the elevation of a row's underside as a number, on which all its cells must agree.
  std::optional<Place> place(const std::size_t row, const bool is_depth) const {
    std::optional<Place> found;
    for (const Level &level : levels_) {
      const Cell cell = underside(row, level);
      if (level.is_depth != is_depth || !cell.is_filled() || cell.names_file())
        continue;
      const double metres = cell.number();
      if (std::abs(metres) > max_thickness)
        cell.refuse("this is beyond the limit of ", max_thickness / 1000, " km. Give metres.");
      if (found && std::abs(metres - found->metres) > elevation_tolerance)
        cell.refuse(metres, " m leaves a gap or an overlap, as the layer ends at ", found->metres, " m in ",
                    found->where(), ". Start each layer where the last one ends.");
      found = found.value_or(Place{cell, metres});
    }
    return found;
  }

  /// False if the row names no raster.
  bool read_raster(const std::size_t row, Layer &layer, const bool has_level) {
    std::size_t n_given = has_level ? 1 : 0;
    std::optional<Cell> raster;
    const auto take = [&](const Cell &cell, std::filesystem::path &path) {
      if (!cell.names_file())
        return;
      const std::filesystem::path file = cell.existing_file();
      n_given += path == file ? 0 : 1;
      path = file;
      raster = cell;
      if (cell.field->factor != 1)
        cell.refuse("the unit in the header does not convert a raster. Remove it, and state the unit in "
                    "the raster.");
    };
    take(table_(row, names::thickness), layer.thickness_raster);
    for (const Level &level : levels_)
      take(underside(row, level), level.is_depth ? layer.depth_raster : layer.bottom_raster);
    if (!raster)
      return false;
    if (n_given > 1 || (layer.thickness_raster.empty() && table_(row, names::thickness).is_filled()))
      raster->refuse(
          "a raster beside another thickness, depth or bottom is ambiguous. Give only one of them.");
    if (mentions(layer.bottom_raster.stem().string(), "depth|thick|isopach"))
      raster->warn("the raster is read as elevations, although its name suggests otherwise. If it holds "
                   "depths or thicknesses, name the column depth or thickness.");
    is_flat_ = is_parallel_ = false;
    return true;
  }

  double agreed_thickness(const std::size_t row, const std::optional<Place> &thickness,
                          const std::optional<Place> &depth, const std::optional<Place> &elevation) {
    std::optional<Place> result = thickness;
    if (depth) {
      const double own = depth->metres - last_depth_;
      // Logs round depths and thicknesses each by themselves.
      if (result && std::abs(own - result->metres) > std::clamp(0.02 * own, elevation_tolerance, 0.11))
        depth->refuse(depth->metres, " contradicts the thickness, which puts the underside at a depth of ",
                      last_depth_ + result->metres, ". Give only one of them.");
      result = result.value_or(Place{*depth, own});
    }
    if (elevation) {
      // A log whose heading says so gives elevations above a datum, not below the surface.
      if (row == 0 && result && elevation->field->rank > 0 && !table_.has(names::top))
        top_elevation_ = elevation->metres + result->metres;
      const double own = top_elevation_ - elevation->metres;
      if (own <= 0)
        elevation->refuse(
            elevation->metres, " is not below the top of the layer at ", top_elevation_,
            ". Give an elevation, not a depth: 20 m below a surface at 0 is -20. For depths, name the "
            "column depth.");
      if (result && std::abs(own - result->metres) > elevation_tolerance)
        elevation->refuse(elevation->metres, " contradicts the thickness, which puts the bottom at ",
                          top_elevation_ - result->metres, ". Give only one of them.");
      result = result.value_or(Place{*elevation, own});
    }
    if (!result)
      table_(row, table_.has(names::thickness) ? names::thickness : levels_.at(0).quantity)
          .refuse("the layer has no thickness, depth or bottom. Give one; only the last row, the half-space, "
                  "goes without.");
    if (result->metres < min_thickness)
      result->refuse("the layer is thinner than the limit of ", min_thickness,
                     " m. Give metres, or remove the layer.");
    if (result->metres > max_thickness)
      result->refuse("the layer is thicker than the limit of ", max_thickness / 1000, " km. Give metres.");
    return result->metres;
  }

  const LayerTable &table_;
  std::vector<Level> levels_;
  bool is_flat_;            ///< Whether the top of the next layer is level, at `top_elevation_`.
  bool is_parallel_ = true; ///< Whether it follows the surface, at `last_depth_`.
  double top_elevation_ = 0, last_depth_ = 0, last_elevation_ = HUGE_VAL;
};

} // namespace

void read_undersides(const LayerTable &table, const bool has_terrain, std::vector<Layer> &layers) {
  UndersideReader reader(table, has_terrain);
  if (reader.has_geometry())
    for (std::size_t row = 0; row < layers.size(); ++row)
      reader.read(row, layers[row]);
  reader.check_half_space();
}

} // namespace jiban::soil
