#pragma once

#include <jiban/base/error.h>
#include <jiban/geo/projection.h>

#include <filesystem>

namespace jiban {

namespace geo {
struct RasterData;
}

/// Elevations on a regular grid, whose positions are in metres from a frame's origin.
struct ElevationGrid {
  MapPoint first{}; ///< The south-west point.
  MapPoint spacing{};
  std::array<unsigned int, 2> counts{};
  std::vector<double> values; ///< Rows from south to north.

  /// Bilinear between the points; outside them, the value at the nearest place inside.
  double at(double x, double y) const;
};

/// A local file of elevations, as doc/maps.md describes. Every function throws InputError on bad input.
class Raster {
public:
  /// What read() gives, in metres.
  enum class Values {
    elevations, ///< Positive upwards. A file that states a downward axis is turned over.
    lengths     ///< Depths or thicknesses: positive downwards, as they are stored. Some may be negative.
  };

  /// Opens the file, and reads no elevations yet. `assumed` serves if it states no projection.
  Raster(const std::filesystem::path &file, const Projection &assumed);

  const Projection &projection() const;

  /// In the raster's own projection.
  MapPoint centre() const;

  /// A large rectangle that lies inside the raster and leaves out any margin without data.
  MapFrame extent(const Projection &model) const;

  /// Values that cover the frame, with holes filled. They are the file's own pixels, unless
  /// these are rotated, in another projection, or over four times finer than `finest_spacing`.
  ElevationGrid read(const MapFrame &frame, double finest_spacing, Warnings &warnings,
                     Values wanted = Values::elevations) const;

private:
  std::shared_ptr<const geo::RasterData> data_;
};

/// The bytes of a GeoTIFF that covers the frame exactly, with pixels of about `pixel_size` but at most 2048
/// on a side. `values` belong to `points`, which are in metres from the frame's origin. Pixels outside the
/// triangles, or in one with a value that is not finite, have no data.
std::string encode_geotiff(const MapFrame &frame, double pixel_size, const std::vector<MapPoint> &points,
                           const std::vector<std::array<unsigned int, 3>> &triangles,
                           const std::vector<float> &values, const std::string &description,
                           const std::string &unit);

/// The pixels of a file that holds such bytes. Throws RunError.
std::vector<float> read_pixels(const std::filesystem::path &file);

/// The bytes of that file's grid with other pixels.
std::string encode_geotiff_like(const std::filesystem::path &file, std::vector<float> pixels,
                                const std::string &description, const std::string &unit);

} // namespace jiban
