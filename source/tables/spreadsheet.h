#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace jiban::table {

/// A sheet of a workbook, with each row as a line of CSV.
struct Sheet {
  std::string name;
  std::vector<std::string> lines;
};

/// Whether the extension is that of a workbook.
bool is_spreadsheet(const std::filesystem::path &file);

/// The sheets of an xlsx or ods file. Throws InputError.
std::vector<Sheet> read_sheets(const std::filesystem::path &file);

} // namespace jiban::table
