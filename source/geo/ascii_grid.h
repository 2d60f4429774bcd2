#pragma once

#include <array>
#include <filesystem>

class GDALDataset;

namespace jiban::geo {

/// Makes up for what GDAL overlooks in the text grids of Arc/Info and GRASS. It reads a word or a missing
/// last value as zero, ignores a surplus, and cuts a corner such as 9°30'E down to 9. This corrects `affine`
/// for such angles, and throws InputError for the rest. Other formats are left alone.
void check_ascii_grid(const std::filesystem::path &file, GDALDataset &dataset, std::array<double, 6> &affine);

} // namespace jiban::geo
