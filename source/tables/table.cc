#include "tables/table.h"

#include "tables/table_cells.h"
#include "tables/table_layout.h"

#include <boost/algorithm/string/erase.hpp>

#include <algorithm>

namespace jiban {
namespace {

using table::Cells;
using table::max_line_bytes;
using Lines = std::vector<std::string>;

constexpr std::size_t max_columns = 2000;

void prepare_lines(const std::filesystem::path &file, Lines &lines) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].size() > max_line_bytes)
      refuse_at(where_line(file, i), "the line is longer than the limit of ", max_line_bytes,
                " bytes. Write each row on a line of its own.");
    if (!is_utf8(lines[i]))
      refuse_at(where_line(file, i), "this is not UTF-8 text. Save the table as CSV in UTF-8.");
    // The fences around a table that was copied from Markdown.
    if (lines[i].rfind("```", 0) == 0)
      lines[i].clear();
  }
  // Excel's hint at the separator says nothing that the table does not show.
  if (!lines.empty() && lines[0].size() <= 7 && normalize_name(lines[0]).find("sep=") <= 1)
    lines[0].clear();
}

/// Blanks the `#` of a header that is written as a comment, which keeps it aligned with the rows.
void uncomment(std::string &line) {
  if (table::is_comment(line))
    line[line.find('#')] = ' ';
}

std::vector<Table::Column> read_columns(const Lines &lines, const table::Layout &layout) {
  const Cells names = table::filled_cells(lines, layout.header.value_or(layout.first_row), layout.separator);
  std::vector<Table::Column> columns(names.size());
  if (layout.header)
    std::transform(names.begin(), names.end(), columns.begin(), table::parse_heading);
  if (layout.units) {
    Cells units = table::split_row(lines, *layout.units, layout.separator).cells;
    if (layout.header && layout.separator == ' ' && units.size() < names.size())
      units = table::Alignment(lines[*layout.header]).cells(lines[*layout.units]).value_or(units);
    for (std::size_t c = 0; c < std::min(units.size(), columns.size()); ++c) {
      const std::string bracketed = table::parse_heading(units[c]).unit;
      if (units[c] != "-")
        columns[c].unit_below = bracketed.empty() ? units[c] : bracketed;
      if (columns[c].unit.empty())
        columns[c].unit = columns[c].unit_below;
    }
  }
  return columns;
}

/// The number of empty columns to the left of a table that does not start in a sheet's first column.
std::size_t left_margin(const Lines &lines, std::size_t line, char separator) {
  const Cells cells = table::split_row(lines, line, separator).cells;
  return std::find_if(cells.begin(), cells.end(), [](const std::string &cell) { return !cell.empty(); }) -
         cells.begin();
}

std::string why_no_number(std::string_view cell) {
  if (cell.back() == '%')
    return "is in per cent, which does not suit this column. Write a plain number.";
  std::string digits(cell);
  for (const std::string_view mark : {".", ",", " ", "'", "\u00a0", "\u202f", "\u2019"})
    boost::erase_all(digits, mark);
  if (to_number(digits))
    return "is not one plain number. Write it without thousands separators, and separate all cells alike.";
  return "is not a finite number. Write a plain number, such as 12.5.";
}

} // namespace

Table Table::of(const std::filesystem::path &file, const std::vector<Quantity> &quantities,
                std::size_t max_rows, const std::vector<std::string> &headings) {
  return {file, table::read_table_lines(file, quantities), max_rows, quantities, headings};
}

Table::Table(std::filesystem::path file, Lines lines, std::size_t max_rows,
             const std::vector<Quantity> &quantities, const std::vector<std::string> &headings)
    : file_(std::move(file)) {
  prepare_lines(file_, lines);
  const bool named = !quantities.empty();
  const table::Layout layout =
      named ? table::find_named_layout(file_, lines, quantities) : table::find_numeric_layout(file_, lines);
  separator_ = layout.separator;
  header_line_ = layout.header.value_or(layout.first_row);
  std::copy_if(lines.begin(), lines.begin() + layout.first_row, std::back_inserter(preamble_),
               [](const std::string &line) { return !trim(line).empty(); });
  uncomment(lines[header_line_]);
  uncomment(lines[layout.units.value_or(header_line_)]);
  columns_ = read_columns(lines, layout);
  if (columns_.size() > max_columns)
    refuse_at(where_header(), "the table has more than the limit of ", max_columns,
              " columns. Write each row on a line of its own, and remove unused columns.");
  for (Column &column : columns_) {
    const auto names_it = [&](const std::string &heading) {
      return table::parse_heading(heading).name == column.name;
    };
    if (!headings.empty() && std::none_of(headings.begin(), headings.end(), names_it))
      column = {{}, {}, column.typed_name};
  }
  const table::Alignment alignment(lines[header_line_]);

  // Named columns are found wherever they are; others are known by their position.
  const std::size_t margin = named ? 0
                                   : std::min(left_margin(lines, layout.first_row, separator_),
                                              left_margin(lines, header_line_, separator_));
  const std::size_t width = columns_.size();
  columns_.erase(columns_.begin(), columns_.begin() + margin);

  std::vector<bool> is_text(columns_.size());
  for (const Quantity &quantity : quantities)
    if (quantity.name == "name")
      for (const Field &field : find_all(quantity))
        is_text[field] = true;

  const std::set<std::size_t> numbered =
      named ? table::find_numbered_rows(file_, lines, layout, width) : std::set<std::size_t>();
  for (std::size_t line = layout.first_row, next = 0; line < lines.size(); line = next) {
    next = line + 1;
    if (table::is_comment(lines[line]) && numbered.count(line) == 0)
      continue;
    auto [cells, n_lines, has_open_quote] = table::split_row(lines, line, separator_);
    next = line + n_lines;
    if (has_open_quote)
      refuse_at(where_line(file_, line), "a quotation mark is not closed. Close or remove it.");
    if (separator_ == ' ' && layout.header && cells.size() < width)
      cells = alignment.cells(lines[line]).value_or(cells);
    table::drop_trailing(cells);
    if (cells.empty() || (named && table::is_rule(cells)))
      continue;

    const auto first_cell = cells.begin() + std::min(margin, cells.size());
    if (cells.size() > width ||
        std::any_of(cells.begin(), first_cell, [](auto &cell) { return !cell.empty(); }))
      refuse_at(where_line(file_, line), "the row has more cells than the ", columns_.size(), " of line ",
                header_line_ + 1, ". Remove the extra cells",
                separator_ == ','   ? ", write decimal points and no thousands separators,"
                : separator_ == ' ' ? ", join or quote names of several words,"
                                    : "",
                " or give every column a name.");
    if (rows_.size() == max_rows)
      refuse_at(where_line(file_, line), "the table has more than the limit of ", max_rows,
                " rows. Shorten it.");
    cells.erase(cells.begin(), first_cell);
    add_row(line, cells, is_text);
  }
  if (!rows_.empty() && normalize_name(text(n_rows() - 1, 0)) == "total")
    refuse_at(where(n_rows() - 1), "the last row looks like a sum of the others. Remove or rename it.");
}

void Table::add_row(std::size_t line, const std::vector<std::string> &cells,
                    const std::vector<bool> &is_text) {
  rows_.push_back({static_cast<std::uint32_t>(line), static_cast<std::uint32_t>(cell_starts_.size() - 1),
                   static_cast<std::uint32_t>(cells.size())});
  for (std::size_t c = 0; c < cells.size(); ++c) {
    const std::string &cell = cells[c];
    characters_ += cell;
    cell_starts_.push_back(static_cast<std::uint32_t>(characters_.size()));

    // Numbers such as 0,02 show which mark is the decimal one. Names such as 2.1 do not.
    const std::size_t mark = cell.find_last_of(".,");
    if (mark == std::string::npos || cell.find(cell[mark]) != mark || is_text[c])
      continue;
    bool &seen = cell[mark] == '.' ? has_decimal_point_ : has_decimal_comma_;
    seen = seen || (!table::may_group_thousands(cell) && table::cell_number(cell));
  }
}

std::string_view Table::text(std::size_t row, std::size_t column) const {
  if (column >= rows_.at(row).n_cells)
    return {};
  const std::size_t cell = rows_[row].first_cell + column;
  return std::string_view(characters_)
      .substr(cell_starts_[cell], cell_starts_[cell + 1] - cell_starts_[cell]);
}

std::optional<double> Table::number_in(std::string_view cell, std::size_t row, std::size_t column) const {
  if (table::is_empty_cell(cell))
    return std::nullopt;
  const auto value = table::cell_number(cell);
  if (!value)
    refuse(row, column, excerpt(cell), " ", why_no_number(cell));

  if (table::may_group_thousands(cell)) {
    // Spreadsheets that group thousands with a point separate cells by semicolons or tabs.
    const bool point_is_usual = has_decimal_point_ || separator_ == ',' || separator_ == ' ';
    const bool is_decimal = cell.find('.') != std::string_view::npos
                                ? point_is_usual && !has_decimal_comma_
                                : has_decimal_comma_ && !has_decimal_point_;
    if (!is_decimal)
      refuse(row, column, excerpt(cell),
             " is ambiguous, as its mark may separate thousands or decimals. Remove the "
             "thousands separator, or add a zero after the decimals.");
  }
  return value;
}

double Table::number(std::size_t row, std::size_t column) const {
  if (const auto value = optional_number(row, column))
    return *value;
  refuse(row, column, "the cell is empty. Give a number, and separate all cells alike.");
}

std::string Table::where(std::size_t row, std::size_t column) const {
  if (column < columns_.size() && !columns_[column].name.empty())
    return concat(where(row), ", column ", quoted(column));
  return concat(where(row), ", column ", column + 1);
}

} // namespace jiban
