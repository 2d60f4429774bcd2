#include "geo/raster_data.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace jiban::geo {
namespace {

/// Marks for missing data that files use without declaring them.
bool is_sentinel(double stored) {
  const double size = std::abs(stored);
  return size == 9999 || size == 99'999 || size == 999'999 || size == 9'999'999 || size == 32767 ||
         size == 32768 || size == 65535;
}

/// A large number marks a hole too, unless a small unit makes it an elevation on the Earth.
bool is_plausible(double value, double metres_per_unit) {
  const double metres = std::abs(value) * metres_per_unit;
  return metres < (std::abs(value) < 99'999 ? 99'999 : 12'000);
}

/// The shortest decimal number that rounds to the same float: what its author typed.
double as_typed(float value) {
  std::array<char, 32> text{};
  double result = value;
  std::from_chars(text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr, result);
  return result;
}

/// A pixel lies in `cell` with this weight, and with the rest in the next cell.
struct Share {
  std::size_t cell;
  double weight;
};

Share share_of(long pixel, long pixels, long cells) {
  const long cell = pixel * cells / pixels;
  return {static_cast<std::size_t>(cell),
          std::min(1.0, static_cast<double>((cell + 1) * pixels - pixel * cells) / cells)};
}

} // namespace

std::vector<double> read_pixels(const RasterData &raster, const Window &window, bool restore_decimals) {
  GDALRasterBand &band = *raster.dataset->GetRasterBand(1);
  std::vector<double> values(static_cast<std::size_t>(window.cells[0]) * window.cells[1]);
  std::vector<unsigned char> mask(values.size(), 1);
  const auto read = [&](GDALRasterBand &from, void *to, GDALDataType type) {
    return from.RasterIO(GF_Read, window.first[0], window.first[1], window.pixels[0], window.pixels[1], to,
                         window.cells[0], window.cells[1], type, 0, 0, nullptr) == CE_None;
  };
  // A mosaic reports a missing tile, but carries on.
  CPLErrorReset();
  if (!read(band, values.data(), GDT_Float64) || CPLGetLastErrorType() == CE_Failure ||
      (band.GetMaskFlags() != GMF_ALL_VALID && !read(*band.GetMaskBand(), mask.data(), GDT_Byte)))
    refuse(raster.file, "cannot read the elevations", gdal_reason(),
           ". Check that the file and any that it names are local and complete.");

  const double scale = band.GetScale(), offset = band.GetOffset();
  const bool is_float = restore_decimals && band.GetRasterDataType() == GDT_Float32;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double value = (is_float ? as_typed(static_cast<float>(values[i])) : values[i]) * scale + offset;
    values[i] =
        mask[i] != 0 && !is_sentinel(values[i]) && is_plausible(value, raster.metres_per_unit) ? value : NAN;
  }
  return values;
}

Cells read_cells(const RasterData &raster, const Window &window) {
  const std::size_t width = window.cells[0], size = width * window.cells[1];
  Cells cells{std::vector<double>(size), std::vector<float>(size)};
  std::vector<double> weights(size);
  std::vector<Share> columns(window.pixels[0]);
  for (int i = 0; i < window.pixels[0]; ++i)
    columns[i] = share_of(i, window.pixels[0], window.cells[0]);
  const auto add = [&](std::size_t cell, double weight, double value) {
    if (weight > 0) {
      cells.values[cell] += weight * value;
      weights[cell] += weight;
    }
  };

  const int strip = std::max(1, (1 << 22) / window.pixels[0]);
  for (int top = 0; top < window.pixels[1]; top += strip) {
    const std::array<int, 2> counts = {window.pixels[0], std::min(strip, window.pixels[1] - top)};
    const std::vector<double> pixels = read_pixels(
        raster, {{window.first[0], window.first[1] + top}, counts, counts}, window.cells == window.pixels);
    auto pixel = pixels.begin();
    for (int j = 0; j < counts[1]; ++j) {
      const Share row = share_of(top + j, window.pixels[1], window.cells[1]);
      for (const Share &column : columns) {
        const double value = *pixel++;
        const std::size_t cell = row.cell * width + column.cell;
        if (std::isnan(value)) {
          ++cells.missing[cell];
          continue;
        }
        add(cell, row.weight * column.weight, value);
        add(cell + 1, row.weight * (1 - column.weight), value);
        add(cell + width, (1 - row.weight) * column.weight, value);
        add(cell + width + 1, (1 - row.weight) * (1 - column.weight), value);
      }
    }
  }
  for (std::size_t cell = 0; cell < size; ++cell)
    cells.values[cell] = weights[cell] > 0 ? cells.values[cell] / weights[cell] : NAN;
  return cells;
}

std::vector<int> fill_holes(std::vector<double> &values, const std::array<int, 2> &counts, int reach) {
  const auto for_neighbours = [width = counts[0], size = counts[0] * counts[1]](int cell, const auto &visit) {
    const int column = cell % width;
    for (const int other :
         {column > 0 ? cell - 1 : -1, column + 1 < width ? cell + 1 : -1, cell - width, cell + width})
      if (other >= 0 && other < size)
        visit(other);
  };

  // The nearest value spreads into each hole as a first guess.
  std::vector<int> distances(values.size());
  for (std::size_t cell = 0; cell < values.size(); ++cell)
    distances[cell] = std::isnan(values[cell]) ? reach + 1 : 0;
  std::vector<int> filled;
  const auto spread = [&](int cell) {
    for_neighbours(cell, [&](int other) {
      if (distances[other] > distances[cell] + 1) {
        distances[other] = distances[cell] + 1;
        values[other] = values[cell];
        filled.push_back(other);
      }
    });
  };
  for (int cell = 0; cell < counts[0] * counts[1]; ++cell)
    if (distances[cell] == 0)
      spread(cell);
  for (std::size_t next = 0; next < filled.size();)
    spread(filled[next++]);
  if (filled.empty())
    return distances;

  // Over-relaxation with the factor that suits the widest hole.
  const int depth = distances[filled.back()];
  const double factor = 2 / (1 + std::sin(M_PI / (2 * depth + 1)));
  std::sort(filled.begin(), filled.end());
  for (int sweep = 0; sweep < 20 + 12 * depth; ++sweep)
    for (const int cell : filled) {
      double sum = 0;
      int count = 0;
      for_neighbours(cell, [&](int other) {
        if (distances[other] <= reach) {
          sum += values[other] - values[cell];
          ++count;
        }
      });
      values[cell] += factor * sum / count;
    }
  return distances;
}

} // namespace jiban::geo
