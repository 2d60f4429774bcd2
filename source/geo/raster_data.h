#pragma once

#include "geo/raster.h"
#include "geo/shapes.h"

namespace jiban::geo {

/// A rectangle of pixels, and the number of cells into which it is averaged. Axes are columns and rows.
struct Window {
  std::array<int, 2> first{};
  std::array<int, 2> pixels{};
  std::array<int, 2> cells{};

  double pixels_per_cell(unsigned int axis) const { return static_cast<double>(pixels[axis]) / cells[axis]; }
};

/// The cells of a window, row by row.
struct Cells {
  std::vector<double> values; ///< After the band's scale and offset; NaN where no pixel has data.
  std::vector<float> missing; ///< How many of the cell's pixels have no data.
};

/// An open raster. Pixel coordinates count columns and rows from the corner of the first pixel.
struct RasterData {
  /// The most pixels that one call reads.
  static constexpr double max_pixels = 4e8;

  std::filesystem::path file;
  std::shared_ptr<GDALDataset> dataset;
  Projection projection;
  std::array<double, 6> affine{};
  std::array<int, 2> counts{};
  double metres_per_unit = 1; ///< Of the values.
  bool points_down = false;
  Warnings warnings;

  /// From pixels to the raster's own projection.
  MapPoint to_map(const MapPoint &pixel) const;

  /// From a model's projection to pixels, or to NaN.
  std::vector<MapPoint> to_pixels(std::vector<MapPoint> points, const Projection &model) const;

  /// Whether a point lies at least `margin` pixels inside the outer edges.
  bool contains(const MapPoint &pixel, double margin) const;

  /// Whether columns and rows run along the model's own axes, in its own coordinates.
  bool is_aligned(const Projection &model) const;

  /// The box around the raster, in a model's projection.
  Box bounds(const Projection &model) const;
};

/// Makes up for what GDAL overlooks in the text grids of Arc/Info and GRASS. It reads a word or a missing
/// last value as zero, ignores a surplus, and cuts a corner such as 9°30'E down to 9. This corrects `affine`
/// for such angles, and throws InputError for the rest. Other formats are left alone.
void check_ascii_grid(RasterData &raster);

/// Sets the unit and the direction of the values: from the band, the vertical system, or an Arc/Info
/// projection file, in this order. Throws InputError.
void read_vertical_axis(RasterData &raster, bool map_is_in_metres);

/// Elevations of the window's pixels, or of an even sample of them, with NaN for no data. Throws InputError.
std::vector<double> read_pixels(const RasterData &raster, const Window &window, bool restore_decimals);

/// The same, averaged over the window's cells.
Cells read_cells(const RasterData &raster, const Window &window);

/// Replaces NaN by harmonic interpolation, up to `reach` cells from the data. Returns each cell's distance
/// from the data in cells, which is `reach + 1` where NaN remains.
std::vector<int> fill_holes(std::vector<double> &values, const std::array<int, 2> &counts, int reach);

/// The n x n points from corner to corner of a rectangle, row by row.
std::vector<MapPoint> lattice_over(const MapPoint &origin, const MapPoint &size, int n);

} // namespace jiban::geo
