#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace jiban {

/// A named place at which the motion is recorded: map coordinates, and depth below the ground surface.
struct Receiver {
  std::string name;
  double east = 0;
  double north = 0;
  double depth = 0;
  bool in_degrees = false; ///< Whether `east` and `north` hold longitude and latitude, yet to be projected.

  /// The name as a file name without extension. Different names give different stems, and none leaves
  /// its folder.
  std::string file_stem() const;
};

/// Whether the value of a parameter lists receivers itself, rather than naming a file of them.
bool is_receiver_list(const std::string &text);

/// Reads `name: east, north, depth; ...`. Throws InputError.
std::vector<Receiver> parse_receivers(const std::string &list);

/// Reads a table with the columns name, depth, and east and north or else longitude and latitude.
/// Throws InputError.
std::vector<Receiver> read_receivers(const std::filesystem::path &file);

} // namespace jiban
