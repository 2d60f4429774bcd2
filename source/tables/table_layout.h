#pragma once

#include "tables/names.h"

#include <filesystem>
#include <optional>
#include <set>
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

/// The lines that start with `#` and are rows all the same, such as `#2 clay,5,150`. Throws InputError for a
/// line that could as well be a row that was commented out. `width` counts the header's cells.
std::set<std::size_t> find_numbered_rows(const std::filesystem::path &file,
                                         const std::vector<std::string> &lines, const Layout &layout,
                                         std::size_t width);

/// The lines of a text file. For a workbook, those of the sheet whose header names the most of the
/// quantities, or without any, of the one that holds numbers. Throws InputError for a tie.
std::vector<std::string> read_table_lines(const std::filesystem::path &file,
                                          const std::vector<Quantity> &quantities);

} // namespace jiban::table
