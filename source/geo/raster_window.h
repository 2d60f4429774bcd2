#pragma once

#include "geo/raster.h"

#include <optional>

class GDALRasterBand;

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

/// Nothing if the file is damaged.
std::optional<Cells> read_cells(GDALRasterBand &band, double metres_per_unit, const Window &window);

/// Whether there is data, on an even sample of the whole band. Empty if the file is damaged.
std::vector<bool> sample_coverage(GDALRasterBand &band, double metres_per_unit,
                                  const std::array<int, 2> &counts);

/// Replaces NaN by harmonic interpolation, up to `reach` cells from the data. Returns each cell's distance
/// from the data in cells, which is `reach + 1` where NaN remains.
std::vector<int> fill_holes(std::vector<double> &values, const std::array<int, 2> &counts, int reach);

} // namespace jiban::geo
