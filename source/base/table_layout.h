#pragma once

#include "base/names.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace jiban::table {

/// Where the parts of a table lie among its lines, which count from zero.
struct Layout {
  char separator = ',';
  std::optional<std::size_t> header;
  std::optional<std::size_t> units;
  std::size_t first_row = 0;
};

bool is_comment(const std::string &line);

/// The layout whose header names the most of the quantities. Throws InputError if no line holds any.
Layout find_named_layout(const std::filesystem::path &file, const std::vector<std::string> &lines,
                         const std::vector<Quantity> &quantities);

/// The layout whose rows start at the first line of numbers. Throws InputError if there is none.
Layout find_numeric_layout(const std::filesystem::path &file, const std::vector<std::string> &lines);

} // namespace jiban::table
