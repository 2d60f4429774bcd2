#pragma once

#include "geo/gdal_access.h"
#include "geo/raster.h"
#include "geo/vertical_axis.h"

namespace jiban {

/// Pixel coordinates count columns and rows from the corner of the first pixel.
struct Raster::Data {
  /// The most pixels that one call reads.
  static constexpr double max_pixels = 4e8;

  std::filesystem::path file;
  std::shared_ptr<GDALDataset> dataset;
  Projection projection;
  std::array<double, 6> affine{};
  std::array<int, 2> counts{};
  geo::VerticalAxis vertical;
  Warnings warnings;

  GDALRasterBand &band() const { return *dataset->GetRasterBand(1); }

  /// From pixels to the raster's own projection.
  MapPoint to_map(const MapPoint &pixel) const;

  /// From a model's projection to pixels, or to NaN.
  std::vector<MapPoint> to_pixels(std::vector<MapPoint> points, const Projection &model) const;

  /// Whether a point lies at least `margin` pixels inside the outer edges.
  bool contains(const MapPoint &pixel, double margin) const;

  /// Whether columns and rows run along the model's own axes, in its own coordinates.
  bool is_aligned(const Projection &model) const;

  /// The corners of the box around the raster, in a model's projection.
  std::array<MapPoint, 2> bounds(const Projection &model) const;

  /// Throws InputError if the raster lies too far out, or its cells are too small, to compute with.
  void check_place() const;

  [[noreturn]] void refuse_as_damaged() const;
};

} // namespace jiban
