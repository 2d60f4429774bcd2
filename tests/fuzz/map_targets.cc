// Jiban's checks on what GDAL reads, and the tables that it writes of it.

#include "base/text_names.h"
#include "fuzz/targets.h"
#include "geo/raster.h"

#include <jiban/base/text.h>
#include <jiban/geo/footprints.h>

#include <gdal_priv.h>
#include <nlohmann/json.hpp>

namespace jiban::fuzz {
namespace {

/// GDAL knows a format by its content, and many formats can name other files. Three are left.
void restrict_gdal() {
  static const bool is_restricted = [] {
    GDALAllRegister();
    std::string others;
    for (int i = 0; i < GDALGetDriverCount(); ++i)
      if (const std::string name = GDALGetDriverShortName(GDALGetDriver(i));
          name != "AAIGrid" && name != "GeoJSON" && name != "GML")
        others += name + ",";
    CPLSetConfigOption("GDAL_SKIP", others.c_str());
    GetGDALDriverManager()->AutoSkipDrivers();
    return true;
  }();
  require(is_restricted && GDALGetDriverCount() == 3, "GDAL has only the three plain formats");
}

/// Files state no projection here. Degrees are slow, so they are assumed only where the reader asks for them.
template <typename File, typename Source>
File open_map(const Source &source) {
  restrict_gdal();
  try {
    return File(source, Projection());
  } catch (const InputError &error) {
    if (std::string_view(error.what()).find("look like degrees") == std::string_view::npos)
      throw;
  }
  static const Projection degrees = Projection::longitude_latitude();
  return File(source, degrees);
}

template <typename File>
MapFrame frame_around(const File &file) {
  MapFrame frame = file.extent(choose_projection({}, file.projection(), file.centre()));
  require(all_finite(frame.origin) && all_finite(frame.size) && frame.size[0] >= 0 && frame.size[1] >= 0,
          "an extent is finite");
  return frame;
}

void check_written_text(const MapFrame &frame, const std::vector<Footprint> &footprints) {
  std::vector<std::vector<Attribute>> rows;
  rows.reserve(footprints.size());
  for (const Footprint &footprint : footprints)
    rows.push_back({footprint.id, footprint.reason, footprint.area});
  const std::vector<std::string> names = {"id", "reason", "area"};
  const auto json = nlohmann::json::parse(encode_geojson(frame, footprints, names, rows));
  for (std::size_t f = 0; f < footprints.size(); ++f)
    require(!is_utf8(footprints[f].id) ||
                json.at("features").at(f).at("properties").at("id") == footprints[f].id,
            "GeoJSON keeps an id");

  // A spreadsheet may split at commas or, heedless of quotes, at semicolons.
  const std::string csv = encode_csv(names, rows);
  std::size_t n_cells = 0;
  bool is_quoted = false, starts_cell = true;
  for (const char c : csv) {
    require(!starts_cell || (c != '=' && c != '@'), "no cell is a formula");
    is_quoted = is_quoted != (c == '"');
    const bool ends_cell = !is_quoted && (c == ',' || c == '\n');
    n_cells += ends_cell ? 1 : 0;
    starts_cell = ends_cell || c == ';' || c == '\n' || (starts_cell && (c == '"' || c == ' '));
  }
  require(n_cells == names.size() * (rows.size() + 1), "text stays in its cell");
}

void check_footprints(const std::filesystem::path &path) {
  FootprintSettings settings{path, {}, {}, {}, {}, {"period", "floor_mass"}};
  settings.keeps_heightless = std::filesystem::file_size(path) % 2 == 0;
  const auto file = open_map<FootprintFile>(settings);
  const MapFrame frame = frame_around(file);
  Warnings warnings;
  const std::vector<Footprint> footprints = file.read(frame, warnings);
  for (const Footprint &footprint : footprints) {
    require(!footprint.id.empty() && std::isfinite(footprint.area) && all_finite(footprint.centroid),
            "a footprint has an id and a finite place");
    require(footprint.reason.empty() == (footprint.status == Footprint::Status::ok), "a change has a reason");
    if (footprint.status == Footprint::Status::dropped)
      continue;
    require(footprint.area > 0.9 && (footprint.height || footprint.storeys || settings.keeps_heightless),
            "a building has a size");
    // Further out, the rounding of the corners is no longer small against a wall.
    const double span = std::max(frame.size[0], frame.size[1]);
    if (span > 1e6)
      continue;
    double area = 0;
    for (const AreaPoint &point : integration_points(footprint, span / 2)) {
      require(point.weight > 0 && all_finite(point.position), "integration points are finite");
      area += point.weight;
    }
    require(std::abs(area - footprint.area) < 1e-3 * footprint.area, "the weights add up to the area");
  }
  check_written_text(frame, footprints);
}

} // namespace

void read_ascii_grid(const std::string &bytes) {
  const auto raster = open_map<Raster>(as_file("grid.asc", bytes));
  MapFrame frame = frame_around(raster);
  // A block, a section or a column.
  for (std::size_t d = 0; d < bytes.size() % 3; ++d)
    frame.size[1 - d] = 0;
  Warnings warnings;
  const ElevationGrid grid = raster.read(frame, bytes.size() % 2 == 0 ? 2 : 50, warnings);
  require(all_finite(grid.first) && all_finite(grid.spacing) && grid.spacing[0] > 0 && grid.spacing[1] > 0 &&
              grid.values.size() == 1UL * grid.counts[0] * grid.counts[1],
          "a grid has a place");
  require(all_finite(grid.values) && std::isfinite(grid.at(frame.size[0] / 3, frame.size[1])),
          "elevations are finite");
}

void read_footprint_table(const std::string &bytes) {
  check_footprints(as_file("city.csv", bytes));
}

void read_geojson(const std::string &bytes) {
  // The member "crs" can link to a file or a server, and escapes could spell it.
  const std::string lower = normalize_name(bytes);
  skip_if(lower.find("crs") != std::string::npos || lower.find("\\u") != std::string::npos);
  check_footprints(as_file("city.geojson", bytes));
}

void read_city_model(const std::string &bytes) {
  // Schemas and entities name other files.
  const std::string lower = normalize_name(bytes);
  skip_if(lower.find("location") != std::string::npos || lower.find("<!") != std::string::npos);
  check_footprints(as_file("city.gml", bytes));
}

} // namespace jiban::fuzz
