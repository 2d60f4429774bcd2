#include "geo/raster_data.h"

#include <algorithm>
#include <cmath>

namespace jiban {
namespace {

constexpr double max_cells = 1.6e7;
constexpr double max_pixels_on_side = 1e6;

// Holes are filled up to this many cells or metres from the data, whichever is more.
constexpr int min_reach_cells = 10;
constexpr double reach_metres = 50;
constexpr int max_reach_cells = 100;

// In pixels. Corners and cell sizes in text files have few digits.
constexpr double edge_tolerance = 1e-3;

/// Calls visit(index, weight) for the grid points that bilinear interpolation needs at a position in indices.
template <typename Counts, typename Visit>
void for_stencil(const MapPoint &position, const Counts &counts, const Visit &visit) {
  std::array<std::size_t, 2> low{};
  MapPoint rest{};
  for (const int d : {0, 1}) {
    const double inside = std::fmin(std::fmax(position[d], 0.0), counts[d] - 1.0);
    low[d] = static_cast<std::size_t>(inside);
    rest[d] = inside - static_cast<double>(low[d]);
  }
  for (const std::size_t j : {0, 1})
    for (const std::size_t i : {0, 1})
      if (const double weight = (i == 1 ? rest[0] : 1 - rest[0]) * (j == 1 ? rest[1] : 1 - rest[1]);
          weight > 0)
        visit((low[1] + j) * counts[0] + low[0] + i, weight);
}

/// Where the places of a frame lie among the pixels. Between lattice points this is bilinear, which errs by
/// about a centimetre over a frame of 100 km.
class PixelMap {
public:
  PixelMap(const MapFrame &frame, const geo::RasterData &raster, const Projection &model)
      : lattice(raster.to_pixels(geo::lattice_over(frame.origin, frame.size, n), model)),
        box(geo::box_of(lattice)), size_(frame.size) {
    const MapPoint middle = {frame.origin[0] + size_[0] / 2, frame.origin[1] + size_[1] / 2};
    const auto p = raster.to_pixels({middle, {middle[0] + 1, middle[1]}, {middle[0], middle[1] + 1}}, model);
    for (const int d : {0, 1})
      pixel_size[d] = 1 / std::hypot(p[1][d] - p[0][d], p[2][d] - p[0][d]);
  }

  MapPoint at(const MapPoint &place) const {
    MapPoint pixel{};
    const auto index = [&](int d) { return size_[d] > 0 ? place[d] / size_[d] * (n - 1) : 0; };
    for_stencil({index(0), index(1)}, std::array<int, 2>{n, n}, [&](std::size_t i, double weight) {
      pixel = {pixel[0] + weight * lattice[i][0], pixel[1] + weight * lattice[i][1]};
    });
    return pixel;
  }

  std::vector<MapPoint> lattice;
  geo::Box box;
  MapPoint pixel_size{}; ///< Metres between columns, and between rows.

private:
  static constexpr int n = 129;
  MapPoint size_;
};

int reach_in_cells(double cell_size) {
  return static_cast<int>(std::clamp<double>(reach_metres / cell_size, min_reach_cells, max_reach_cells));
}

/// The pixels under the frame, with a margin from which holes are filled, in cells of at most `cell_size`.
geo::Window choose_window(const PixelMap &map, const std::array<int, 2> &counts, double cell_size) {
  geo::Window window;
  for (const int d : {0, 1}) {
    const double factor = std::clamp<double>(std::floor(cell_size / map.pixel_size[d] + 1e-6), 1, counts[d]);
    const double margin = factor * (2 + reach_in_cells(factor * map.pixel_size[d]));
    window.first[d] = static_cast<int>(std::max(0.0, std::floor(map.box.low[d] - margin)));
    window.pixels[d] =
        static_cast<int>(std::min<double>(counts[d], map.box.high[d] + margin + 1)) - window.first[d];
    window.cells[d] = static_cast<int>(std::ceil(window.pixels[d] / factor));
  }
  return window;
}

/// The centres of an aligned raster's cells that surround the frame. `start` gets the first one's indices.
ElevationGrid own_grid(const MapFrame &frame, const geo::Window &window, const std::array<double, 6> &affine,
                       MapPoint &start) {
  ElevationGrid grid;
  for (const int d : {0, 1}) {
    const double pixel = affine[d == 0 ? 1 : 5], step = pixel * window.pixels_per_cell(d);
    const double centre = affine[3 * d] - frame.origin[d] + pixel * window.first[d] + step / 2;
    const double a = -centre / step, b = (frame.size[d] - centre) / step, last = window.cells[d] - 1;
    const double low = std::clamp(std::floor(std::min(a, b) + 1e-9), 0.0, last);
    const double high = std::clamp(std::ceil(std::max(a, b) - 1e-9), low, last);
    start[d] = step > 0 ? low : high;
    grid.first[d] = centre + step * start[d];
    grid.spacing[d] = std::abs(step);
    grid.counts[d] = static_cast<unsigned int>(high - low) + 1;
  }
  return grid;
}

/// A grid from side to side of the frame. Where the mesh could tell, it is finer than the raster's cells, so
/// that the second interpolation blurs little.
ElevationGrid new_grid(const MapFrame &frame, double cell_size, double finest_spacing) {
  const double spacing = std::max(std::clamp(finest_spacing / 2, cell_size / 4, cell_size),
                                  std::sqrt(frame.size[0] * frame.size[1] / max_cells));
  ElevationGrid grid;
  for (const int d : {0, 1}) {
    const double steps = std::min(std::ceil(frame.size[d] / spacing), max_cells);
    grid.counts[d] = static_cast<unsigned int>(steps) + 1;
    grid.spacing[d] = steps > 0 ? frame.size[d] / steps : spacing;
  }
  return grid;
}

/// Fills the holes in the cells and warns of the needed ones, or refuses. `place` describes a cell.
template <typename Place>
void repair(const std::string &file, geo::Cells &cells, const std::array<int, 2> &counts,
            const std::vector<bool> &needed, double cell_size, const Place &place, Warnings &warnings) {
  double pixels = 0;
  std::size_t n_needed = 0, n_empty = 0, example = 0;
  for (std::size_t cell = 0; cell < needed.size(); ++cell)
    if (needed[cell]) {
      ++n_needed;
      n_empty += std::isnan(cells.values[cell]) ? 1 : 0;
      pixels += cells.missing[cell];
      example = cells.missing[cell] > 0 ? cell : example;
    }
  if (n_empty > 0) {
    // A model that lies mostly in a hole would be invented, however near the data.
    const int reach = 2 * n_empty > n_needed ? 2 : reach_in_cells(cell_size);
    const std::vector<int> distances = geo::fill_holes(cells.values, counts, reach);
    for (std::size_t cell = 0; cell < needed.size(); ++cell)
      if (needed[cell] && distances[cell] > distances[example])
        example = cell;
    if (distances[example] > reach)
      geo::refuse(file, "a hole without data at ", place(example),
                  " is too large to fill: the nearest elevation is over ", reach,
                  " cells away. Fill it in a GIS (gdal_fillnodata.py), or avoid it with Ground/Origin and "
                  "Ground/Size.");
  }
  if (pixels > 0)
    warnings.push_back(concat(file, ": ", std::lround(pixels), pixels == 1 ? " cell has" : " cells have",
                              " no data under the model, such as at ", place(example),
                              ". The holes are filled by interpolation."));
}

} // namespace

double ElevationGrid::at(double x, double y) const {
  // Summing differences keeps level ground exactly level.
  std::optional<double> base;
  double rise = 0;
  for_stencil({(x - first[0]) / spacing[0], (y - first[1]) / spacing[1]}, counts,
              [&](std::size_t i, double weight) {
                base = base.value_or(values[i]);
                rise += weight * (values[i] - *base);
              });
  return base.value_or(0) + rise;
}

ElevationGrid Raster::read(const MapFrame &frame, double finest_spacing, Warnings &warnings,
                           const Values wanted) const {
  const geo::QuietGdal quiet;
  const geo::RasterData &data = *data_;
  const std::string file = data.file.string();
  geo::check_model_projection(data.file, data.projection, frame.projection);
  const bool aligned = data.is_aligned(frame.projection);
  const Projection model = aligned ? Projection() : frame.projection;
  const PixelMap map(frame, data, model);
  if (!std::all_of(map.lattice.begin(), map.lattice.end(),
                   [&](const MapPoint &pixel) { return data.contains(pixel, -edge_tolerance); })) {
    const geo::Box bounds = data.bounds(model);
    geo::refuse(
        file, "the raster does not cover the model. The model spans ",
        geo::describe(frame.origin, {frame.origin[0] + frame.size[0], frame.origin[1] + frame.size[1]}),
        aligned ? "; the raster spans " : "; the raster lies at an angle within ",
        geo::describe(bounds.low, bounds.high), " (projection: ", frame.projection.name(),
        "). Correct Ground/Origin, Ground/Size or the projections, or give a larger raster.");
  }

  if (!std::isnormal(map.pixel_size[0]) || !std::isnormal(map.pixel_size[1]))
    geo::refuse(file, "the size of a pixel at the model cannot be found. Check the projections.");

  const auto limit = [&](double count, double most, const char *what) {
    if (count > most)
      geo::refuse(file, "the model covers more than the limit of ", most / 1e6, " million ", what,
                  ". Reduce Ground/Size, or coarsen the raster (gdalwarp -tr).");
  };
  const auto [columns, rows] = map.box.size();
  const double pixels = columns * rows;
  limit(pixels, geo::RasterData::max_pixels, "pixels");
  limit(std::max(columns, rows), max_pixels_on_side, "pixels on a side");
  const double pixel_size = std::max(map.pixel_size[0], map.pixel_size[1]);
  const double affordable = pixels > max_cells ? pixel_size * std::ceil(std::sqrt(pixels / max_cells)) : 0;
  // The margin grows with the cells, so cells far larger than a small frame would read the whole file.
  const double useful = std::min(finest_spacing / 2, 200 * pixel_size);
  warnings.insert(warnings.end(), data.warnings.begin(), data.warnings.end());
  if (affordable > finest_spacing)
    warnings.push_back(concat(file, ": the raster is averaged to cells of ", affordable,
                              " m, to stay within the limit of ", max_cells / 1e6, " million."));
  const geo::Window window = choose_window(map, data.counts, std::max(useful, affordable));
  // A section or a column has no area, but its margin has.
  limit(1.0 * window.pixels[0] * window.pixels[1], 2 * geo::RasterData::max_pixels, "pixels with its margin");
  limit(1.0 * window.cells[0] * window.cells[1], 5 * max_cells, "cells with its margin");
  geo::Cells cells = geo::read_cells(data, window);

  const MapPoint factor = {window.pixels_per_cell(0), window.pixels_per_cell(1)};
  const double cell_size = std::min(factor[0] * map.pixel_size[0], factor[1] * map.pixel_size[1]);
  MapPoint start{};
  ElevationGrid grid =
      aligned ? own_grid(frame, window, data.affine, start) : new_grid(frame, cell_size, finest_spacing);
  const auto for_sources = [&](const auto &visit) {
    for (std::size_t j = 0, point = 0; j < grid.counts[1]; ++j)
      for (std::size_t i = 0; i < grid.counts[0]; ++i, ++point) {
        MapPoint at = {start[0] + std::copysign(i, data.affine[1]),
                       start[1] + std::copysign(j, data.affine[5])};
        if (!aligned) {
          const MapPoint pixel = map.at({i * grid.spacing[0], j * grid.spacing[1]});
          at = {(pixel[0] - window.first[0]) / factor[0] - 0.5,
                (pixel[1] - window.first[1]) / factor[1] - 0.5};
        }
        for_stencil(at, window.cells, [&](std::size_t cell, double weight) { visit(point, cell, weight); });
      }
  };

  std::vector<bool> needed(cells.values.size());
  for_sources([&](std::size_t, std::size_t cell, double) { needed[cell] = true; });
  const auto place = [&](std::size_t cell) {
    const std::size_t column = cell % window.cells[0], row = cell / window.cells[0];
    const MapPoint pixel = {window.first[0] + (column + 0.5) * factor[0],
                            window.first[1] + (row + 0.5) * factor[1]};
    return geo::describe(data.projection.transform({data.to_map(pixel)}, model)[0]);
  };
  repair(file, cells, window.cells, needed, cell_size, place, warnings);

  const double metres = data.metres_per_unit * (wanted == Values::elevations && data.points_down ? -1 : 1);
  grid.values.resize(static_cast<std::size_t>(grid.counts[0]) * grid.counts[1]);
  for_sources([&](std::size_t point, std::size_t cell, double weight) {
    grid.values[point] += weight * cells.values[cell] * metres;
  });
  if (const auto [low, high] = std::minmax_element(grid.values.begin(), grid.values.end());
      wanted == Values::lengths && *low < 0 && *high <= 0)
    geo::refuse(file, "the values under the model are ", *low, " to ", *high,
                " m, but depths and thicknesses are positive. If these are elevations, give them as such; "
                "otherwise change their sign.");
  return grid;
}

} // namespace jiban
