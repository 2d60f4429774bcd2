#pragma once

#include <filesystem>
#include <vector>

namespace jiban {

/// The local files that a raster or vector dataset consists of, each once and in a fixed order: the file
/// itself, its side files, and all that a VRT names. A member of an archive stands for the archive. Empty if
/// GDAL does not open the file.
std::vector<std::filesystem::path> dataset_files(const std::filesystem::path &file);

} // namespace jiban
