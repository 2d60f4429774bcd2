#pragma once

#include <string_view>

namespace jiban::geo {

/// Registers GDAL's drivers for the process, such that they reach no server and write nothing beside a file
/// that they read.
void register_local_drivers();

/// Whether these first bytes of a file begin a JSON object, or a sequence of them.
bool starts_as_json(std::string_view bytes);

} // namespace jiban::geo
