#pragma once

#include "geo/shapes.h"
#include "tables/names.h"

#include <set>
#include <unordered_map>

namespace jiban::geo {

/// What an attribute says about a building. FootprintSettings::number_fields follow from `first_number` on.
enum class Role : std::uint8_t {
  id,
  height,
  storeys,
  type,
  area,
  use,
  underground,
  location,
  layer,
  basements,
  lowest_height,
  lowest_storey,
  outline,
  longitude,
  latitude,
  east,
  north,
  first_number
};

/// A feature as its file has it.
struct Feature {
  struct Value {
    unsigned int rank = 0; ///< Of several fields with one role, the lowest rank counts.
    std::string text;      ///< Trimmed.
    std::string unit;      ///< What the field's name or a field beside it states.
  };

  /// Its text is empty if the feature has no such attribute.
  const Value &operator[](Role role) const;

  std::map<Role, Value> values;
  std::string id;
  Shape shape;
  bool is_solid = false;         ///< Whether the polygons are faces, which overlap or vanish in plan.
  std::optional<MapPoint> point; ///< The place of a building without an outline.
  std::string fault;             ///< Why there is no shape.
};

/// Gives the fields of a file their roles, by the settings or else by their usual names.
class FieldRoles {
public:
  explicit FieldRoles(const FootprintSettings &settings);

  /// All that a header may name.
  std::vector<Quantity> quantities() const;

  struct Field {
    std::map<Role, Feature::Value> roles; ///< Without text.
    bool holds_tags = false;
  };

  /// Makes a field known, though no feature may have a value in it.
  const Field &add(const std::string &name);

  /// Hands an attribute to a feature. A field of tags, as OpenStreetMap's, is taken apart.
  void assign(Feature &feature, const std::string &name, const std::string &text,
              const std::string &unit = {});

  bool has(Role role) const { return present_.count(role) > 0; }
  const std::vector<std::string> &fields() const { return fields_; }

  /// Throws InputError if fields that the settings name are missing, or if nothing gives the heights.
  void check() const;

private:
  void assign_tags(Feature &feature, const std::string &text);

  const FootprintSettings &settings_;
  std::vector<Quantity> quantities_;                ///< By role.
  std::array<std::vector<std::string>, 4> named_{}; ///< By role: the fields that the settings name.
  std::vector<std::string> fields_;
  std::unordered_map<std::string, Field> known_;
  std::set<Role> present_;
};

struct Features {
  /// Appends one. Throws InputError past the limit.
  Feature &add(const std::filesystem::path &file);

  std::vector<Feature> all;
  std::vector<std::string> fields;
  Projection stated;
  double local_unit = 1;           ///< Metres in the unit of a local system, which has no place on the Earth.
  bool degrees_by_default = false; ///< Whether the format claims degrees for a file that states nothing.
  bool implies_degrees = false;    ///< Whether fields hold longitudes and latitudes, or GeoJSON.
  Warnings warnings;
};

inline constexpr std::size_t max_features = 1'000'000;

/// Throws InputError, as do the readers of each kind of file.
Features read_features(const FootprintSettings &settings);
Features read_feature_table(const FootprintSettings &settings, FieldRoles &roles);

/// Adds the buildings of a CityGML file, or nothing if GDAL's layer is of another kind.
void read_citygml(const std::filesystem::path &file, GDALDataset &dataset, OGRLayer &layer, FieldRoles &roles,
                  Features &features);

/// The unit in an attribute `uom` of GML: "m" for "urn:adv:uom:m".
std::string unit_of_measure(const std::string &uom);

/// Gives a feature its shape, its point or its fault.
void set_shape(Feature &feature, const OGRGeometry *geometry);

/// The same from the attributes of a feature that has no geometry: an outline as text, or coordinates.
void set_shape_from_values(Feature &feature, Features &features);

/// Gives a footprint the shape of its feature, which is passed in metres from the corner of a frame of this
/// size.
void check_shape(Footprint &footprint, const Feature &feature, Shape shape, const MapPoint &size);

/// Leaves each place to the tallest footprint on it, or to the first of equals. The squares that stand for
/// points yield to all outlines, and not to each other.
void remove_overlaps(std::vector<Footprint> &footprints, const std::vector<Feature> &features);

using Status = Footprint::Status;

/// Adds a reason, and the status if it is worse than the footprint's.
void mark(Footprint &footprint, Status status, const std::string &reason);

} // namespace jiban::geo
