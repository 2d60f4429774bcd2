#include "tables/table_cells.h"

#include <boost/algorithm/string.hpp>

#include <algorithm>

namespace jiban::table {
namespace {

constexpr std::size_t npos = std::string::npos;
constexpr std::size_t max_lines_in_row = 20;
constexpr std::size_t max_grouped_number_bytes = 100;

/// A cell and the bytes of the line that it covers.
struct Field {
  std::string text;
  std::size_t begin = 0;
  std::size_t end = 0;
};

bool is_blank(char c) {
  return c == ' ' || c == '\t';
}
bool opens_bracket(std::string_view text) {
  return !text.empty() && (text[0] == '(' || text[0] == '[');
}

/// A name such as `Well #3` is no comment, and neither is text that further cells follow.
std::string_view without_comment(std::string_view line, char separator) {
  const std::size_t mark = line.find(" # ");
  if (mark == npos || line.find('"', mark) != npos ||
      (separator != ' ' && line.find(separator, mark) != npos))
    return line;
  return line.substr(0, mark);
}

/// Reads from the opening quote at `at` past the closing one. False if there is none.
bool read_quoted(std::string_view line, std::size_t &at, std::string &text) {
  for (++at; at < line.size(); ++at) {
    if (line[at] == '"' && (++at == line.size() || line[at] != '"'))
      return true;
    text += line[at];
  }
  return false;
}

/// With `merge_blanks`, any run of blanks separates. Nothing if a quote stays open.
std::optional<std::vector<Field>> split_fields(std::string_view line, char separator, bool merge_blanks) {
  line = without_comment(line, separator);
  const auto separates = [&](char c) { return merge_blanks ? is_blank(c) : c == separator; };
  std::vector<Field> fields;
  for (std::size_t at = 0; at <= line.size(); ++at) {
    while (at < line.size() && is_blank(line[at]) && (merge_blanks || line[at] != separator))
      ++at;
    if (merge_blanks && at == line.size())
      break;
    Field field{"", at, at};
    if (at < line.size() && line[at] == '"' && !read_quoted(line, at, field.text))
      return std::nullopt;
    for (; at < line.size() && !separates(line[at]); ++at)
      field.text += line[at];
    field.text = trim(field.text);
    field.end = at;

    const bool is_unit_of_previous =
        merge_blanks && opens_bracket(field.text) && !fields.empty() && !opens_bracket(fields.back().text);
    if (is_unit_of_previous) {
      fields.back().text += ' ' + field.text;
      fields.back().end = at;
    } else {
      fields.push_back(std::move(field));
    }
  }
  return fields;
}

Cells texts(std::vector<Field> fields) {
  Cells cells;
  cells.reserve(fields.size());
  for (Field &field : fields)
    cells.push_back(std::move(field.text));
  return cells;
}

/// The number without the marks between its groups of three digits; nothing if it has no such groups.
std::optional<std::string> ungrouped(std::string number) {
  // A plain space is no such mark: `30 200` is more likely two cells without their separator.
  for (const std::string_view mark : {"\u00a0", "\u202f", "\u2019"})
    boost::replace_all(number, mark, "'");
  const std::size_t first = number.find_first_of("0123456789");
  std::size_t at = number.find_first_of(".,'");
  if (at == npos || at <= first || at > first + 3 || number[first] == '0')
    return std::nullopt;
  const char mark = number[at];
  for (; at < number.size() && number[at] == mark; at += 3) {
    number.erase(at, 1);
    if (std::min(number.find_first_not_of("0123456789", at), number.size()) != at + 3)
      return std::nullopt;
  }
  return number.find(mark) == npos ? std::optional(number) : std::nullopt;
}

std::optional<double> with_either_mark(std::string number) {
  // A comma at the end separates cells.
  if (!number.empty() && number.back() == ',')
    return std::nullopt;
  std::replace(number.begin(), number.end(), ',', '.');
  return to_number(number);
}

} // namespace

SplitRow split_row(const std::vector<std::string> &lines, std::size_t line, char separator) {
  std::string text = lines[line];
  for (std::size_t n = 1;; ++n) {
    if (auto fields = split_fields(text, separator, separator == ' '))
      return {texts(std::move(*fields)), n, false};
    if (n == max_lines_in_row || line + n == lines.size() || text.size() > max_line_bytes)
      return {{}, 1, true};
    text += ' ' + lines[line + n];
  }
}

Alignment::Alignment(const std::string &header) : has_single_spaces_(header.find("  ") == npos) {
  for (const Field &name : split_fields(header, ' ', true).value_or(std::vector<Field>()))
    spans_.push_back({name.begin, name.end});
}

std::optional<Cells> Alignment::cells(const std::string &row) const {
  const auto fields = row.find("  ") == npos ? std::nullopt : split_fields(row, ' ', true);
  if (!fields || spans_.empty())
    return std::nullopt;

  // Programs write one space after every cell, empty ones too.
  if (const auto single = split_fields(row, ' ', false);
      single && single->size() == spans_.size() && has_single_spaces_)
    return texts(*single);

  Cells cells;
  auto name = spans_.begin();
  for (const Field &field : *fields) {
    name = std::find_if(name, spans_.end(), [&](const Span &span) { return field.begin < span.end; });
    const auto past =
        std::find_if(name, spans_.end(), [&](const Span &span) { return field.end <= span.begin; });
    if (past - name != 1)
      return std::nullopt;
    cells.resize(past - spans_.begin());
    if (!cells.back().empty())
      return std::nullopt;
    cells.back() = field.text;
  }
  return cells;
}

bool starts_with_formula_error(std::string_view text) {
  for (const std::string_view error : {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"})
    if (text.substr(0, error.size()) == error)
      return true;
  return false;
}

bool is_empty_cell(std::string_view cell) {
  return cell.find_first_not_of('-') == npos || cell == "\u2013" || cell == "\u2014";
}

bool is_rule(const Cells &cells) {
  return std::all_of(cells.begin(), cells.end(), [](const std::string &cell) {
    return cell.empty() || (cell.size() > 1 && cell.find_first_not_of("-=:+") == npos);
  });
}

void drop_trailing(Cells &cells) {
  while (!cells.empty() && cells.back().empty())
    cells.pop_back();
}

Cells filled_cells(const std::vector<std::string> &lines, std::size_t line, char separator) {
  Cells cells = split_row(lines, line, separator).cells;
  drop_trailing(cells);
  return cells;
}

std::optional<double> cell_number(std::string_view cell) {
  if (const auto value = to_number(cell))
    return value;
  if (cell.size() > max_grouped_number_bytes)
    return std::nullopt;
  std::string plain(cell);
  boost::replace_all(plain, "\u2212", "-");
  if (const auto value = with_either_mark(plain))
    return value;
  return with_either_mark(ungrouped(plain).value_or(""));
}

bool may_group_thousands(std::string_view cell) {
  cell.remove_prefix(std::min(cell.find_first_of("0123456789.,"), cell.size()));
  const std::size_t mark = cell.find_first_of(".,");
  return mark >= 1 && mark <= 3 && cell.size() == mark + 4 && cell[0] != '0' &&
         cell.find_first_not_of("0123456789", mark + 1) == npos;
}

Table::Column parse_heading(std::string_view cell) {
  const Heading heading = split_heading(cell);
  return {normalize_name(heading.name), heading.unit, heading.name, trim(cell)};
}

bool is_unit_row(const Cells &cells) {
  // A lone N heads the northward motion.
  if (cells.size() == 1 && normalize_name(cells[0]) == "n")
    return false;
  const auto is_empty = [](const std::string &cell) { return cell.empty(); };
  const auto is_unit = [](const std::string &cell) {
    return cell.empty() || opens_bracket(cell) || normalize_name(cell) == "unit" ||
           normalize_name(cell) == "units" || (dimension_of(cell) && !to_number(cell));
  };
  return std::all_of(cells.begin(), cells.end(), is_unit) &&
         !std::all_of(cells.begin(), cells.end(), is_empty);
}

} // namespace jiban::table
