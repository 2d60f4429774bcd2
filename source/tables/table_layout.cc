#include "tables/table_layout.h"

#include "tables/spreadsheet.h"
#include "tables/table_cells.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace jiban::table {
namespace {

using Lines = std::vector<std::string>;

constexpr std::size_t max_title_lines = 200;
constexpr std::size_t max_lines_to_first_row = 4;

// Commas and spaces also occur within cells, so they are tried last.
constexpr std::array<char, 5> separators{'\t', ';', '|', ',', ' '};

bool is_number(const std::string &cell) {
  // A missing sample must be reported in its row, not skipped as a title.
  const std::string word = normalize_name(cell);
  return cell_number(cell) || word == "nan" || word == "inf" || word == "n/a" ||
         starts_with_formula_error(cell);
}

/// The first line that holds numbers and nothing else, and the separator by which it does.
std::optional<Layout> first_numbers(const Lines &lines) {
  for (std::size_t line = 0; line < std::min(lines.size(), max_title_lines + 2); ++line)
    for (const char separator : separators) {
      Cells cells = split_row(lines, line, separator).cells;
      if (cells.size() < 2 && separator != ' ')
        continue;
      cells.erase(std::remove(cells.begin(), cells.end(), ""), cells.end());
      if (!cells.empty() && std::all_of(cells.begin(), cells.end(), is_number))
        return Layout{separator, std::nullopt, std::nullopt, line};
    }
  return std::nullopt;
}

/// The nearest line above that holds anything but separators and rules.
std::optional<std::size_t> line_above(const Lines &lines, std::size_t line) {
  while (line-- > 0)
    if (lines[line].find_first_not_of(" \t,;|\"#-=") != std::string::npos)
      return line;
  return std::nullopt;
}

/// Whether lines such as `0,012` are one column with a decimal comma, rather than two of whole numbers.
bool is_one_column(const std::filesystem::path &file, const Lines &lines, std::size_t first_row) {
  bool has_fraction = false;
  for (std::size_t i = first_row; i < lines.size(); ++i) {
    const std::string line = trim(lines[i]);
    if (line.empty() || is_comment(line))
      continue;
    if (!cell_number(line))
      return false;
    // Nobody writes a whole number as 012 or -0.
    const std::size_t zero = line.find(",0");
    has_fraction |= (zero != std::string::npos && zero + 2 < line.size()) || line.rfind("-0,", 0) == 0;
  }
  if (has_fraction)
    return true;
  if (const auto above = line_above(lines, first_row); above && filled_cells(lines, *above, ',').size() == 2)
    return false;
  refuse_at(where_line(file, first_row), excerpt(trim(lines[first_row])),
            " may be two numbers or one with a decimal comma. Write a decimal point, or a "
            "header that names both columns.");
}

/// Looks above the first line of numbers for rows with a typing error, for units and for the header.
void find_header(const Lines &lines, Layout &layout) {
  const std::size_t width = filled_cells(lines, layout.first_row, layout.separator).size();
  const std::size_t width_with_empty = split_row(lines, layout.first_row, layout.separator).cells.size();
  for (auto line = line_above(lines, layout.first_row); line; line = line_above(lines, *line)) {
    const bool commented = is_comment(lines[*line]);
    const Cells cells = commented ? filled_cells({trim(lines[*line]).substr(1)}, 0, layout.separator)
                                  : filled_cells(lines, *line, layout.separator);
    const std::size_t n_numbers = std::count_if(cells.begin(), cells.end(), is_number);
    const bool fits = cells.size() >= width && cells.size() <= width_with_empty;
    // With spaces as separators, a title such as `4000 points at 0.01 s` would pass for a row with a remark.
    const bool may_be_row =
        !commented && !layout.units && (fits || (layout.separator != ' ' && cells.size() > width));
    if (may_be_row && 2 * n_numbers >= width) {
      layout.first_row = *line;
    } else if (!fits || (commented && n_numbers > 0)) {
      if (!commented)
        break;
    } else if (is_unit_row(cells) && !layout.units) {
      layout.units = line;
    } else {
      layout.header = line;
      break;
    }
  }
}

/// Whether the first row from this line on holds a number, as that under a header does.
bool leads_to_numbers(const Lines &lines, const std::size_t first, const char separator) {
  for (std::size_t line = first; line < std::min(lines.size(), first + max_lines_to_first_row); ++line)
    if (const Cells cells = filled_cells(lines, line, separator);
        !is_comment(lines[line]) && !is_rule(cells) && !is_unit_row(cells))
      return std::any_of(cells.begin(), cells.end(), is_number);
  return true;
}

/// The layout whose header names the most quantities, and their number.
std::pair<Layout, std::size_t> best_header(const Lines &lines, const Vocabulary &vocabulary) {
  Layout layout;
  // A comment that lists the columns must not displace the header, but serves as one if there is no other.
  // Nor must a title, many of whose words may be names.
  std::tuple<bool, bool, std::size_t> best{false, false, 0};
  for (std::size_t line = 0; line < std::min(lines.size(), max_title_lines + 1); ++line)
    for (const char separator : separators) {
      const bool commented = is_comment(lines[line]);
      const SplitRow row = commented ? split_row({trim(lines[line]).substr(1)}, 0, separator)
                                     : split_row(lines, line, separator);
      const std::size_t n_known = vocabulary.count_named(row.cells);
      const bool is_likely = !commented && n_known > 2;
      const std::tuple score{is_likely, is_likely && leads_to_numbers(lines, line + row.n_lines, separator),
                             n_known};
      if (score > best && (row.cells.size() > 1 || separator == ' ')) {
        best = score;
        layout = {separator, line, std::nullopt, line + row.n_lines};
      }
      // The words within these cells are no headings of their own.
      if (n_known > 2)
        break;
    }
  return {layout, std::get<2>(best)};
}

/// Whether a name starts as `2`, `2a` or `BH-2` do.
bool starts_with_number(const std::string &name) {
  const std::size_t digit = name.find_first_of("0123456789");
  return digit != std::string::npos && normalize_name(name.substr(0, digit)).size() <= 2;
}

} // namespace

bool is_comment(const std::string &line) {
  const std::size_t first = line.find_first_not_of(" \t");
  return first != std::string::npos && line[first] == '#' &&
         !starts_with_formula_error(std::string_view(line).substr(first));
}

Layout find_named_layout(const std::filesystem::path &file, const Lines &lines,
                         const std::vector<Quantity> &quantities) {
  Layout layout = best_header(lines, Vocabulary(quantities)).first;
  if (!layout.header) {
    std::string list;
    for (const Quantity &quantity : quantities)
      list += concat(list.empty() ? "" : ", ", quantity.name);
    refuse_at(file, "found no header. Start the table with a line that names its ",
              "columns; the known names are ", list, ".");
  }
  if (layout.first_row < lines.size() && is_unit_row(filled_cells(lines, layout.first_row, layout.separator)))
    layout.units = layout.first_row++;
  return layout;
}

std::set<std::size_t> find_numbered_rows(const std::filesystem::path &file, const Lines &lines,
                                         const Layout &layout, const std::size_t width) {
  const auto refuse = [&](const std::size_t line) {
    refuse_at(where_line(file, line),
              "this may be a comment or a row whose name starts with '#'. Put a space after "
              "the '#' of a comment, or quote the name.");
  };
  std::set<std::size_t> rows;
  for (std::size_t line = layout.first_row; line < lines.size(); ++line) {
    if (!is_comment(lines[line]))
      continue;
    const std::string text = trim(lines[line]);
    if (text.size() == 1 || text[1] == ' ' || text[1] == '#')
      continue;
    const Cells cells = filled_cells({text}, 0, layout.separator);
    if (cells.size() < std::clamp<std::size_t>(width, 2, 3))
      continue;
    const auto n_numbers = std::count_if(cells.begin() + 1, cells.end(), [](const std::string &cell) {
      return !split_measure(cell).number.empty();
    });
    if (layout.separator == ' ' ? n_numbers < 2 : n_numbers == 0 && !starts_with_number(cells[0].substr(1)))
      continue;
    if (!starts_with_number(cells[0].substr(1)))
      refuse(line);
    rows.insert(line);
  }
  // Among rows that are numbered without the sign, it more likely comments one out.
  for (std::size_t line = layout.first_row; !rows.empty() && line < lines.size(); ++line)
    if (const Cells cells = filled_cells(lines, line, layout.separator);
        !cells.empty() && cells[0].rfind('#', 0) != 0 && starts_with_number(cells[0]))
      refuse(*rows.begin());
  return rows;
}

Lines read_table_lines(const std::filesystem::path &file, const std::vector<Quantity> &quantities) {
  if (normalize_name(file.extension().string()) == ".xls")
    refuse_at(file, "Excel's old format is not read. Save the table as xlsx or CSV.");
  if (!is_spreadsheet(file))
    return read_lines(file);
  std::vector<Sheet> sheets = read_sheets(file);
  const Vocabulary vocabulary(quantities);
  std::vector<std::size_t> scores(sheets.size());
  for (std::size_t s = 0; s < sheets.size(); ++s)
    scores[s] = quantities.empty() ? first_numbers(sheets[s].lines).has_value()
                                   : best_header(sheets[s].lines, vocabulary).second;
  const auto best = std::max_element(scores.begin(), scores.end());
  if (const auto rival = std::find(best + 1, scores.end(), *best); rival != scores.end() && *best > 0)
    refuse_at(file, "the sheets ", excerpt(sheets[best - scores.begin()].name), " and ",
              excerpt(sheets[rival - scores.begin()].name),
              " could both be the table. Save the one that is meant in a file of its own.");
  return std::move(sheets[best - scores.begin()].lines);
}

Layout find_numeric_layout(const std::filesystem::path &file, const Lines &lines) {
  std::optional<Layout> layout = first_numbers(lines);
  if (!layout)
    refuse_at(file, "found no row of numbers within the first ", max_title_lines,
              " lines. Give plain numbers and no columns of text, separated by commas, semicolons, tabs or "
              "spaces.");
  const std::size_t line = layout->first_row;
  if (layout->separator == ',' && is_one_column(file, lines, line))
    layout->separator = ';';
  // A line with one number shows no separator, and the spaces in its header are none.
  if (layout->separator == ' ' && filled_cells(lines, line, ' ').size() == 1 &&
      (line + 1 == lines.size() || filled_cells(lines, line + 1, ' ').size() <= 1))
    layout->separator = ';';
  find_header(lines, *layout);
  return *layout;
}

} // namespace jiban::table
