#include "geo/raster_data.h"

#include <algorithm>
#include <cmath>

namespace jiban {
namespace {

// One arc minute is 0.017 degrees, and no terrain model has cells of a few centimetres and lies at 0, 0.
constexpr double max_cell_in_degrees = 0.05;

// Within these bounds a coordinate has the digits to tell neighbouring cells apart.
constexpr double max_map_coordinate = 1e9;
constexpr double min_cell_in_metres = 1e-4;
constexpr double min_cell_in_degrees = 1e-9;

void check_bands(const std::filesystem::path &file, GDALDataset &dataset) {
  if (dataset.GetRasterCount() == 0)
    geo::refuse(file, "the file holds several rasters, or none. Extract the elevations, for example with "
                      "gdal_translate -sds.");
  GDALRasterBand &band = *dataset.GetRasterBand(1);
  const GDALColorInterp colour = band.GetColorInterpretation();
  if ((colour != GCI_Undefined && colour != GCI_GrayIndex) ||
      (dataset.GetRasterCount() >= 3 && band.GetRasterDataType() == GDT_Byte))
    geo::refuse(file, "this is a colour image, not elevations. Give a raster with one band of metres.");
}

/// Refuses a raster that lies too far out, or whose cells are too small, to compute with.
void check_place(const geo::RasterData &data, const double cell_area) {
  for (const double column : {0, data.counts[0]})
    for (const double row : {0, data.counts[1]})
      if (const MapPoint corner = data.to_map({column, row});
          !(std::hypot(corner[0], corner[1]) < max_map_coordinate))
        geo::refuse(data.file, "the corner ", geo::describe(corner), " is not within the limit of ",
                    max_map_coordinate, " from the origin. Correct the raster's place and cell size.");
  const auto &a = data.affine;
  const double width = cell_area / std::max(std::hypot(a[1], a[4]), std::hypot(a[2], a[5]));
  if (const double least = data.projection.in_degrees() ? min_cell_in_degrees : min_cell_in_metres;
      width < least)
    geo::refuse(data.file, "the cells are ", width, " wide, which is below the limit of ", least,
                ". Correct the raster's cell size.");
}

/// The first and last indices of a rectangle in a square lattice whose sides hold only good points. The worst
/// side moves inwards until none is bad. Nothing if no rectangle is left.
std::optional<std::array<std::array<int, 2>, 2>> shrink(const std::vector<bool> &good, int n) {
  std::array<std::array<int, 2>, 2> box = {{{0, 0}, {n - 1, n - 1}}};
  while (box[0][0] < box[1][0] && box[0][1] < box[1][1]) {
    double worst = 0;
    std::array<int, 2> move{};
    for (const int end : {0, 1})
      for (const int axis : {0, 1}) {
        const int along = 1 - axis;
        double bad = 0;
        std::array<int, 2> at = box[end];
        for (at[along] = box[0][along]; at[along] <= box[1][along]; ++at[along])
          bad += good[at[1] * n + at[0]] ? 0 : 1;
        bad /= box[1][along] - box[0][along] + 1;
        if (bad > worst) {
          worst = bad;
          move = {end, axis};
        }
      }
    if (worst == 0)
      return box;
    box[move[0]][move[1]] += move[0] == 0 ? 1 : -1;
  }
  return std::nullopt;
}

} // namespace

MapPoint geo::RasterData::to_map(const MapPoint &pixel) const {
  return {affine[0] + affine[1] * pixel[0] + affine[2] * pixel[1],
          affine[3] + affine[4] * pixel[0] + affine[5] * pixel[1]};
}

std::vector<MapPoint> geo::RasterData::to_pixels(std::vector<MapPoint> points,
                                                 const Projection &model) const {
  transform_points(points, model, projection);
  const double middle = to_map({counts[0] / 2.0, counts[1] / 2.0})[0];
  const double determinant = affine[1] * affine[5] - affine[2] * affine[4];
  const bool wraps = projection.in_degrees();
  for (MapPoint &point : points) {
    const double x = (wraps ? middle + std::remainder(point[0] - middle, 360) : point[0]) - affine[0];
    const double y = point[1] - affine[3];
    point = {(affine[5] * x - affine[2] * y) / determinant, (affine[1] * y - affine[4] * x) / determinant};
  }
  return points;
}

bool geo::RasterData::contains(const MapPoint &pixel, double margin) const {
  return pixel[0] >= margin && pixel[0] <= counts[0] - margin && pixel[1] >= margin &&
         pixel[1] <= counts[1] - margin;
}

bool geo::RasterData::is_aligned(const Projection &model) const {
  // Two spellings of one projection are best recognised by what they do.
  const std::vector<MapPoint> own = {to_map({0, 0}), to_map({1.0 * counts[0], 0}),
                                     to_map({0, 1.0 * counts[1]})};
  std::vector<MapPoint> moved = own;
  transform_points(moved, projection, model);
  return affine[2] == 0 && affine[4] == 0 &&
         std::equal(own.begin(), own.end(), moved.begin(), [](const MapPoint &a, const MapPoint &b) {
           return std::hypot(a[0] - b[0], a[1] - b[1]) < 1e-3;
         });
}

geo::Box geo::RasterData::bounds(const Projection &model) const {
  std::vector<MapPoint> points = lattice_over({}, {1.0 * counts[0], 1.0 * counts[1]}, 17);
  for (MapPoint &point : points)
    point = to_map(point);
  if (!is_aligned(model))
    transform_points(points, projection, model);
  return box_of(points);
}

std::vector<MapPoint> geo::lattice_over(const MapPoint &origin, const MapPoint &size, const int n) {
  std::vector<MapPoint> points;
  for (int j = 0; j < n; ++j)
    for (int i = 0; i < n; ++i)
      points.push_back({origin[0] + size[0] * i / (n - 1), origin[1] + size[1] * j / (n - 1)});
  return points;
}

Raster::Raster(const std::filesystem::path &file, const Projection &assumed) {
  const geo::QuietGdal quiet;
  auto data = std::make_shared<geo::RasterData>();
  data->file = file;
  data->dataset = geo::open_dataset(file, GDAL_OF_RASTER);
  GDALDataset &dataset = *data->dataset;
  check_bands(file, dataset);
  if (dataset.GetRasterCount() > 1 && dataset.GetRasterBand(2)->GetColorInterpretation() != GCI_AlphaBand)
    data->warnings.push_back(concat(file.string(), ": the first of ", dataset.GetRasterCount(),
                                    " bands is taken as the elevation."));
  data->counts = {dataset.GetRasterXSize(), dataset.GetRasterYSize()};

  // Some formats report the identity in place of nothing.
  auto &a = data->affine;
  const bool is_placed =
      dataset.GetGeoTransform(a.data()) == CE_None && a != std::array<double, 6>{0, 1, 0, 0, 0, 1};
  geo::check_ascii_grid(*data);
  const double local_unit = geo::local_unit(file, dataset.GetSpatialRef());
  for (double &entry : a)
    entry *= geo::local_scale(local_unit, assumed);
  const double area = std::abs(a[1] * a[5] - a[2] * a[4]);
  if (!is_placed || !(area > 0) || !std::isfinite(area + a[0] + a[3]))
    geo::refuse(file, "the raster has no georeferencing, so its place and cell size are unknown. Add a world "
                      "file, or export it from a GIS as GeoTIFF.");

  const Projection stated = geo::stated_projection(dataset.GetSpatialRef());
  data->projection = stated.empty() ? assumed : stated;
  const bool in_range = geo::in_degree_range(data->to_map({0.5, 0.5})) &&
                        geo::in_degree_range(data->to_map({data->counts[0] - 0.5, data->counts[1] - 0.5}));
  geo::check_degrees(file, data->projection, in_range && std::sqrt(area) < max_cell_in_degrees, in_range);
  check_place(*data, area);
  geo::read_vertical_axis(*data, local_unit == 1 && geo::map_unit(data->projection) == 1);
  data_ = std::move(data);
}

const Projection &Raster::projection() const {
  return data_->projection;
}

MapPoint Raster::centre() const {
  return data_->to_map({data_->counts[0] / 2.0, data_->counts[1] / 2.0});
}

MapFrame Raster::extent(const Projection &model) const {
  const geo::QuietGdal quiet;
  const geo::RasterData &data = *data_;
  geo::check_model_projection(data.file, data.projection, model);
  constexpr int n = 257;
  const geo::Box bounds = data.bounds(model);
  const MapPoint size = bounds.size();
  const auto position = [&](int d, int i) {
    return i == n - 1 ? bounds.high[d] : bounds.low[d] + size[d] * i / (n - 1);
  };
  const bool aligned = data.is_aligned(model);
  const std::vector<MapPoint> lattice =
      data.to_pixels(geo::lattice_over(bounds.low, size, n), aligned ? Projection() : model);

  // A raster that is too large to be read as a whole is not searched for its margin either.
  const std::array<int, 2> samples = {std::min(data.counts[0], 1024), std::min(data.counts[1], 1024)};
  const std::vector<double> sample = 1.0 * data.counts[0] * data.counts[1] > geo::RasterData::max_pixels
                                         ? std::vector<double>(samples[0] * samples[1])
                                         : geo::read_pixels(data, {{0, 0}, data.counts, samples}, false);
  // Interpolation reaches half a pixel to each side.
  const auto has_data = [&](const MapPoint &pixel) {
    const auto index = [&](int d, double shift) {
      return std::clamp(static_cast<int>(pixel[d] * samples[d] / data.counts[d] + shift), 0, samples[d] - 1);
    };
    for (const double down : {-0.5, 0.5})
      for (const double right : {-0.5, 0.5})
        if (std::isnan(sample[index(1, down) * samples[0] + index(0, right)]))
          return false;
    return true;
  };
  std::vector<bool> good(lattice.size());
  for (std::size_t i = 0; i < lattice.size(); ++i)
    good[i] = (aligned || data.contains(lattice[i], 0.1)) && has_data(lattice[i]);

  const auto box = shrink(good, n);
  if (!box)
    geo::refuse(data.file, "no rectangle with data was found in the raster. Check the file, or set "
                           "Ground/Origin and Ground/Size.");
  MapFrame frame{model};
  for (const int d : {0, 1}) {
    // Sides that are not the file's own edges are rounded inwards to whole metres.
    double low = position(d, (*box)[0][d]), high = position(d, (*box)[1][d]);
    if (high - low > 100) {
      low = aligned && low == bounds.low[d] ? low : std::ceil(low);
      high = aligned && high == bounds.high[d] ? high : std::floor(high);
    }
    frame.origin[d] = low;
    frame.size[d] = high - low;
  }
  return frame;
}

} // namespace jiban
