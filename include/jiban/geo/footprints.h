#pragma once

#include <jiban/base/error.h>
#include <jiban/geo/projection.h>

#include <filesystem>
#include <map>
#include <optional>
#include <variant>

namespace jiban {

/// The corners of an outline. The first is not repeated at the end.
using Ring = std::vector<MapPoint>;

/// The outer ring runs counter-clockwise, and those of the holes clockwise.
struct Polygon {
  Ring outer;
  std::vector<Ring> holes;
};

/// Where the footprints are, and how their attributes are read. Fields match in any letter case.
struct FootprintSettings {
  std::filesystem::path file;

  /// Each is a name, or several with commas between, of which the first that has a value counts. One of them
  /// must exist, unless the last is "none". Without any, the usual names serve.
  std::optional<std::string> id_field, height_field, storeys_field, type_field;
  std::vector<std::string> number_fields; ///< Further numbers to read, where they exist.

  /// Metres in the unit of the heights that state none; its square serves for areas. Without it, the map's.
  std::optional<double> length_unit = {};

  /// Whether to read lists and ranges, doubt heights against storeys, and drop what is not on the ground.
  bool screening = true;

  /// Whether a footprint with neither height nor storeys is kept, for District to assume its height.
  bool keeps_heightless = false;

  /// That height. With it, the file needs no field for heights or storeys.
  std::optional<double> default_height = {};
};

/// One feature of the file. Unless it is dropped, it has a valid shape inside the frame that overlaps no
/// other, and a height or storeys or both. The exceptions are the squares that stand for points, which may
/// overlap each other, and FootprintSettings::keeps_heightless.
struct Footprint {
  std::string id;
  enum class Status { ok, repaired, dropped } status = Status::ok;
  std::string reason;         ///< Why it was repaired or dropped.
  std::vector<Polygon> shape; ///< In metres from the frame's origin. If dropped, whatever could be read.
  double area = 0;
  MapPoint centroid{};
  std::optional<double> height;
  std::optional<unsigned int> storeys;
  std::string type;
  std::map<std::string, double> numbers; ///< By the names in FootprintSettings::number_fields.
};

/// A local vector file of buildings, as doc/maps.md describes. Every function throws InputError on bad input.
class FootprintFile {
public:
  /// Reads the features. `assumed` serves if the file states no projection.
  FootprintFile(const FootprintSettings &settings, const Projection &assumed);

  const Projection &projection() const;

  /// Whether the file has a field that would serve for this entry of FootprintSettings::number_fields.
  bool has_number_field(const std::string &name) const;

  /// In the file's own projection.
  MapPoint centre() const;

  /// The box around the footprints, apart from a few that lie far from the rest.
  MapFrame extent(const Projection &model) const;

  /// One footprint for each feature, in the file's order.
  std::vector<Footprint> read(const MapFrame &frame, Warnings &warnings) const;

private:
  struct Data;
  std::shared_ptr<const Data> data_;
};

struct AreaPoint {
  MapPoint position;
  double weight;
};

/// Points inside a footprint, with positive weights that integrate polynomials of degree 2 exactly. The
/// footprint is cut into tiles of at most `spacing`, each of which gets at most six points.
std::vector<AreaPoint> integration_points(const Footprint &footprint, double spacing);

/// Counter-clockwise triangles that cover a footprint once.
std::vector<std::array<MapPoint, 3>> triangulate(const Footprint &footprint);

/// A cell of a table of results. A number that is not finite counts as empty.
using Attribute = std::variant<std::monostate, double, std::string>;

/// GeoJSON (RFC 7946) with a feature for each footprint and row: in longitude and latitude, or in map
/// coordinates if the frame has no projection.
std::string encode_geojson(const MapFrame &frame, const std::vector<Footprint> &footprints,
                           const std::vector<std::string> &names,
                           const std::vector<std::vector<Attribute>> &rows);

/// The same table as CSV. Text that a spreadsheet would run as a formula gets an apostrophe in front.
std::string encode_csv(const std::vector<std::string> &names,
                       const std::vector<std::vector<Attribute>> &rows);

} // namespace jiban
