#pragma once

#include "tables/table.h"

namespace jiban::table {

using Cells = std::vector<std::string>;

constexpr std::size_t max_line_bytes = 65536;

/// The cells of one row, and the lines that they take: more than one if a quoted cell holds a line break.
struct SplitRow {
  Cells cells;
  std::size_t n_lines = 1;
  bool has_open_quote = false;
};

/// Splits the row that starts at a line. The separator ' ' stands for any run of spaces and tabs.
SplitRow split_row(const std::vector<std::string> &lines, std::size_t line, char separator);

/// Where the names of a space-separated header stand in their line.
class Alignment {
public:
  explicit Alignment(const std::string &header);

  /// The cells of a row, with empty ones where its spacing shows gaps; nothing if the spacing does not tell.
  std::optional<Cells> cells(const std::string &row) const;

private:
  struct Span {
    std::size_t begin, end;
  };

  std::vector<Span> spans_;
  bool has_single_spaces_;
};

/// Whether the text starts with what a spreadsheet writes for a failed formula, such as `#DIV/0!`.
bool starts_with_formula_error(std::string_view text);

/// Whether a cell holds nothing, or only dashes.
bool is_empty_cell(std::string_view cell);

/// Whether the cells only draw a line, as under a header in Markdown.
bool is_rule(const Cells &cells);

/// Removes the empty cells at the end.
void drop_trailing(Cells &cells);

/// The cells of a row up to the last filled one.
Cells filled_cells(const std::vector<std::string> &lines, std::size_t line, char separator);

/// The number in a cell, taking a lone comma for a decimal mark. Thousands may be grouped where that
/// is unmistakable, as in 1,200.5.
std::optional<double> cell_number(std::string_view cell);

/// Whether the mark in a number could as well group thousands, as in 1.800 and 12,500.
bool may_group_thousands(std::string_view cell);

/// The name and the unit in a cell of the header.
Table::Column parse_heading(std::string_view cell);

/// Whether the cells are units, as some tables have them under the names.
bool is_unit_row(const Cells &cells);

} // namespace jiban::table
