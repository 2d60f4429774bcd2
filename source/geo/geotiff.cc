#include "geo/raster.h"
#include "geo/shapes.h"

#include <gdal_frmts.h>

#include <algorithm>
#include <cmath>

namespace jiban {
namespace {

constexpr double max_side = 2048;

/// Interpolates at the centres of the pixels in a triangle, whose corners are given in pixel indices.
void paint(const std::array<MapPoint, 3> &p, const std::array<double, 3> &values,
           const std::array<int, 2> &counts, std::vector<float> &image) {
  const double whole = geo::triangle_area(p[0], p[1], p[2]);
  if (whole == 0 || !std::isfinite(whole + values[0] + values[1] + values[2]))
    return;
  // A centre on a shared edge must not fall between the two triangles.
  constexpr double tolerance = 1e-7;
  std::array<int, 2> begin{}, end{};
  for (const int d : {0, 1}) {
    const auto [low, high] = std::minmax({p[0][d], p[1][d], p[2][d]});
    begin[d] = static_cast<int>(std::clamp<double>(std::ceil(low - tolerance), 0, counts[d]));
    end[d] = static_cast<int>(std::clamp<double>(std::floor(high + tolerance) + 1, 0, counts[d]));
  }
  for (int row = begin[1]; row < end[1]; ++row)
    for (int column = begin[0]; column < end[0]; ++column) {
      const MapPoint centre = {1.0 * column, 1.0 * row};
      const double a = geo::triangle_area(centre, p[1], p[2]) / whole,
                   b = geo::triangle_area(p[0], centre, p[2]) / whole;
      if (std::min({a, b, 1 - a - b}) >= -tolerance)
        image[row * counts[0] + column] =
            static_cast<float>(a * values[0] + b * values[1] + (1 - a - b) * values[2]);
    }
}

std::string encode_image(std::vector<float> &image, const std::array<int, 2> &counts,
                         std::array<double, 6> affine, const OGRSpatialReference *const reference,
                         const std::string &description, const std::string &unit) {
  const geo::QuietGdal quiet;
  GDALRegister_GTiff();
  const std::string name = concat("/vsimem/jiban-", static_cast<const void *>(image.data()), ".tif");
  const std::array<const char *, 2> options = {"COMPRESS=DEFLATE", nullptr};
  GDALDatasetUniquePtr dataset(GetGDALDriverManager()->GetDriverByName("GTiff")->Create(
      name.c_str(), counts[0], counts[1], 1, GDT_Float32, const_cast<char **>(options.data())));
  bool written = false;
  if (dataset) {
    dataset->SetGeoTransform(affine.data());
    if (reference != nullptr)
      dataset->SetSpatialRef(reference);
    GDALRasterBand &band = *dataset->GetRasterBand(1);
    band.SetNoDataValue(NAN);
    band.SetDescription(description.c_str());
    band.SetUnitType(unit.c_str());
    written = band.RasterIO(GF_Write, 0, 0, counts[0], counts[1], image.data(), counts[0], counts[1],
                            GDT_Float32, 0, 0, nullptr) == CE_None;
    dataset.reset();
  }
  vsi_l_offset size = 0;
  const std::unique_ptr<GByte, void (*)(void *)> bytes(VSIGetMemFileBuffer(name.c_str(), &size, TRUE),
                                                       VSIFree);
  VSIUnlink((name + ".aux.xml").c_str());
  if (!written || !bytes)
    throw RunError(concat("Cannot encode the map '", description, "' as GeoTIFF", geo::gdal_reason(), "."));
  return {reinterpret_cast<const char *>(bytes.get()), static_cast<std::size_t>(size)};
}

GDALDatasetUniquePtr open_map(const std::filesystem::path &file) {
  GDALRegister_GTiff();
  const std::array<const char *, 2> drivers = {"GTiff", nullptr};
  GDALDatasetUniquePtr dataset(GDALDataset::Open(file.c_str(), GDAL_OF_RASTER, drivers.data()));
  if (!dataset)
    throw RunError(concat("Cannot open ", file.string(), geo::gdal_reason(), "."));
  return dataset;
}

} // namespace

std::string encode_geotiff(const MapFrame &frame, double pixel_size, const std::vector<MapPoint> &points,
                           const std::vector<std::array<unsigned int, 3>> &triangles,
                           const std::vector<float> &values, const std::string &description,
                           const std::string &unit) {
  if (!(frame.size[0] > 0 && frame.size[1] > 0 && pixel_size > 0))
    throw std::invalid_argument("encode_geotiff: the frame and the pixels need a positive size.");
  const double pixel = std::max({pixel_size, frame.size[0] / max_side, frame.size[1] / max_side});
  std::array<int, 2> counts{};
  MapPoint step{};
  for (const int d : {0, 1}) {
    counts[d] = static_cast<int>(std::clamp(std::round(frame.size[d] / pixel), 1.0, max_side));
    step[d] = frame.size[d] / counts[d];
  }
  std::vector<float> image(counts[0] * counts[1], NAN);
  for (const auto &triangle : triangles) {
    std::array<MapPoint, 3> corners{};
    std::array<double, 3> corner_values{};
    for (const int c : {0, 1, 2}) {
      const MapPoint &point = points.at(triangle[c]);
      corners[c] = {point[0] / step[0] - 0.5, (frame.size[1] - point[1]) / step[1] - 0.5};
      corner_values[c] = values.at(triangle[c]);
    }
    paint(corners, corner_values, counts, image);
  }

  return encode_image(
      image, counts, {frame.origin[0], step[0], 0, frame.origin[1] + frame.size[1], 0, -step[1]},
      frame.projection.empty() ? nullptr : &frame.projection.data().reference, description, unit);
}

std::vector<float> read_pixels(const std::filesystem::path &file) {
  const geo::QuietGdal quiet;
  const GDALDatasetUniquePtr dataset = open_map(file);
  const int width = dataset->GetRasterXSize(), height = dataset->GetRasterYSize();
  std::vector<float> pixels(width * height);
  if (dataset->GetRasterBand(1)->RasterIO(GF_Read, 0, 0, width, height, pixels.data(), width, height,
                                          GDT_Float32, 0, 0, nullptr) != CE_None)
    throw RunError(concat("Cannot read ", file.string(), geo::gdal_reason(), "."));
  return pixels;
}

std::string encode_geotiff_like(const std::filesystem::path &file, std::vector<float> pixels,
                                const std::string &description, const std::string &unit) {
  const geo::QuietGdal quiet;
  const GDALDatasetUniquePtr dataset = open_map(file);
  std::array<double, 6> affine{};
  dataset->GetGeoTransform(affine.data());
  return encode_image(pixels, {dataset->GetRasterXSize(), dataset->GetRasterYSize()}, affine,
                      dataset->GetSpatialRef(), description, unit);
}

} // namespace jiban
