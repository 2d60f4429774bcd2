#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

namespace jiban {

/// East and north, or longitude and latitude: always in this order, whatever the projection's own is.
using MapPoint = std::array<double, 2>;

/// A horizontal coordinate system. Copies are cheap and share their data, so keep them on one thread.
class Projection {
public:
  /// None: local metres.
  Projection() = default;

  /// Reads a code such as `EPSG:6677`, WKT or a PROJ string in any letter case, but never a file or a URL.
  /// Empty text gives none. Throws InputError, whose message the caller prefixes with the parameter.
  explicit Projection(const std::string &text);

  /// Degrees on WGS 84.
  static Projection longitude_latitude();

  bool empty() const { return !data_; }
  bool in_degrees() const;

  /// For messages: "EPSG:6677 (JGD2011 / Japan Plane Rectangular CS IX)", or "none".
  std::string name() const;

  /// One line that the constructor reads back; empty for none.
  std::string definition() const;

  /// The points in another projection; unchanged if either is empty. Throws InputError for a point that
  /// has no place there, and if the shift between the two datums is unknown.
  std::vector<MapPoint> transform(std::vector<MapPoint> points, const Projection &to) const;

  /// The library's own view of a projection.
  struct Data;
  explicit Projection(std::shared_ptr<const Data> data) : data_(std::move(data)) {}
  const Data &data() const { return *data_; }

private:
  std::shared_ptr<const Data> data_;
};

/// A rectangle on the map, in metres. A size is zero for a section or a column.
struct MapFrame {
  Projection projection;
  MapPoint origin{}; ///< The south-west corner.
  MapPoint size{};

  /// The azimuth of true north at the centre, in degrees clockwise from the grid's y axis; 0 without a
  /// projection. Add it to an azimuth from true north to get the azimuth on the grid.
  double true_north() const;
};

/// The model's projection: `wanted` (Ground/Projection) if given, else the input's own if it is in true
/// metres at `centre`, else the UTM zone there. Empty if both are. `centre` is in the input's projection, or
/// in `wanted` if the input has none. Throws InputError unless `wanted` is in true metres there.
Projection choose_projection(const Projection &wanted, const Projection &of_input, const MapPoint &centre);

} // namespace jiban
