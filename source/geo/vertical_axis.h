#pragma once

#include <jiban/base/error.h>

#include <filesystem>

class GDALDataset;

namespace jiban::geo {

/// What a raster states about its values.
struct VerticalAxis {
  double metres_per_unit = 1;
  bool points_down = false;
};

/// From the band, the vertical system, or an Arc/Info projection file, in this order. Throws InputError.
VerticalAxis read_vertical_axis(const std::filesystem::path &file, GDALDataset &dataset,
                                bool map_is_in_metres, Warnings &warnings);

} // namespace jiban::geo
