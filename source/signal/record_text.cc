#include "signal/record_text.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <ctime>
#include <map>
#include <regex>

namespace jiban {
namespace {

constexpr std::size_t max_header_lines = 100;
constexpr std::size_t max_line_bytes = 65536;

/// std::regex recurses once for each character, so that a long line would exhaust the stack.
constexpr std::size_t max_header_width = 250;

std::smatch search(const std::string &line, const std::string &pattern) {
  // Compiling a pattern takes far longer than a search, and the readers have only a few dozen.
  thread_local std::map<std::string, std::regex> expressions;
  const std::regex &expression = expressions.try_emplace(pattern, pattern, std::regex::icase).first->second;
  std::smatch groups;
  std::regex_search(line.begin(), line.begin() + std::min(line.size(), max_header_width), groups, expression);
  return groups;
}

/// Three letters in a row, which no number has.
bool has_word(const std::string_view line) {
  return std::search_n(line.begin(), line.end(), 3, 0, [](const unsigned char c, int) {
           return std::isalpha(c) != 0 || c >= 0x80;
         }) != line.end();
}

} // namespace

Match match(const std::string &line, const std::string &pattern) {
  Match result;
  for (const auto &group : search(line, pattern))
    result.groups.push_back(trim(group.str()));
  return result;
}

bool matches(const std::string &line, const std::string &pattern) {
  return !search(line, pattern).empty();
}

void append_numbers(const std::string_view line, std::vector<std::string_view> &numbers) {
  constexpr std::string_view spaces = " \t\x1a";
  for (std::size_t begin = line.find_first_not_of(spaces); begin < line.size();) {
    std::size_t end = begin + 1;
    const auto begins_next = [&] {
      return (line[end] == '-' || line[end] == '+') &&
             std::isalpha(static_cast<unsigned char>(line[end - 1])) == 0;
    };
    while (end < line.size() && spaces.find(line[end]) == std::string_view::npos && !begins_next())
      ++end;
    numbers.push_back(line.substr(begin, end - begin));
    begin = line.find_first_not_of(spaces, end);
  }
}

std::optional<double> fortran_number(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](const char c) { return c == 'D' || c == 'd'; }, 'e');
  return to_number(text);
}

bool is_prose(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t,;|\""), line.size()));
  const std::size_t digit = line.find_first_of("0123456789");
  if (digit <= 2 && line.find_first_not_of("+-.") == digit)
    return false;
  // A minus sign beyond ASCII is no word.
  if (line.rfind("\u2212", 0) == 0 ||
      matches(std::string(line),
              R"(^([-+]?(nan|inf|infinity|n/?a|null|none)\b|#(div/0|n/a|name\?|null!|num!|ref!|value!)))"))
    return false;
  return digit == std::string_view::npos || has_word(line) || line[0] == '#';
}

std::optional<double> calendar_time(const double year, const double month, const double day,
                                    const double hour, const double minute, const double second) {
  for (const auto &[value, least, most] : {std::array{year, 1800., 3000.},
                                           {month, 1., 12.},
                                           {day, 1., 366.},
                                           {hour, 0., 24.},
                                           {minute, 0., 59.},
                                           {second, 0., 61.}})
    if (!(value >= least && value <= most))
      return std::nullopt;
  std::tm date{};
  date.tm_year = static_cast<int>(year) - 1900;
  date.tm_mon = static_cast<int>(month) - 1;
  date.tm_mday = static_cast<int>(day);
  return static_cast<double>(timegm(&date)) + 3600 * hour + 60 * minute + second;
}

std::optional<double> calendar_time(const std::string &text) {
  const auto parts =
      match(text, R"((\d{4})[-/. ]*(\d\d?)[-/. ]*(\d\d?)[-t_, ]+(\d\d?)[: ]*(\d\d?)[: ]*(\d\d?(?:\.\d+)?))");
  const auto part = [&](const std::size_t i) { return to_number(parts[i]).value_or(-1); };
  return calendar_time(part(1), part(2), part(3), part(4), part(5), part(6));
}

bool last_is_cut(const std::vector<std::string_view> &numbers) {
  const auto tail = [](const std::string_view number) {
    return number.size() - std::min(number.find_first_of(".,"), number.size());
  };
  if (numbers.size() < 3)
    return false;
  const std::size_t usual = tail(numbers.front());
  return tail(numbers.back()) < usual &&
         std::all_of(numbers.begin(), numbers.end() - 1, [&](const auto n) { return tail(n) == usual; });
}

RecordText::RecordText(std::filesystem::path path, std::vector<std::string> content, const bool abrupt_end)
    : file(std::move(path)), lines(std::move(content)), abrupt_end(abrupt_end) {
  for (std::size_t i = 0; i < size(); ++i)
    if (lines[i].size() > max_line_bytes)
      fail(i, "the line is longer than ", max_line_bytes, " bytes. Write each row on a line of its own.");
}

std::size_t RecordText::data_end() const {
  // Blank lines are passed over without a search, since a file may end in a million of them.
  return lines.rend() - std::find_if(lines.rbegin(), lines.rend(), [](const std::string &line) {
           return !line.empty() && !is_prose(line);
         });
}

const std::string &RecordText::line(const std::size_t index) const {
  if (index >= size())
    throw InputError(concat(file.string(), " ends within its header. Get a complete copy."));
  return lines[index];
}

Match RecordText::find(const std::string &pattern, const std::size_t begin, const std::size_t end) const {
  for (std::size_t i = begin; i < std::min({size(), end, begin + max_header_lines}); ++i)
    if (const Match found = match(lines[i], pattern))
      return {found.groups, i};
  return {{}, size()};
}

Match RecordText::require(const std::string &pattern, const std::string &what,
                          const std::size_t begin) const {
  if (Match found = find(pattern, begin))
    return found;
  refuse_at(file, "the header lacks ", what, ". Get a complete, unedited copy.");
}

double RecordText::number(const std::size_t index, const std::string_view text) const {
  const std::optional<double> value = fortran_number(std::string(text));
  if (!value)
    fail(index, excerpt(trim(text)), " is not a number. ",
         text.find(',') != std::string_view::npos ? "This format has decimal points, and no commas."
                                                  : "Get a complete, unedited copy.");
  return *value;
}

std::size_t RecordText::count(const std::size_t index, const std::string_view text) const {
  const double value = number(index, text);
  if (value < 2 || value > max_samples || value != std::floor(value))
    fail(index, "the header gives ", trim(text), " samples, but a record has 2 to ", max_samples,
         ". Correct the header, or shorten the record.");
  return static_cast<std::size_t>(value);
}

std::vector<double> RecordText::free_values(const std::size_t begin, const std::size_t expected) const {
  std::vector<std::string_view> numbers;
  std::vector<double> values;
  const std::size_t end = data_end();
  for (std::size_t i = begin; i < end; ++i) {
    const bool complete = values.size() >= expected;
    if (complete && (has_word(lines[i]) || is_prose(lines[i])))
      continue;
    append_numbers(lines[i], numbers);
    while (values.size() < numbers.size()) {
      values.push_back(number(i, numbers[values.size()]));
      // Some writers fill the last line with zeros.
      if (values.size() > expected && (complete || values.back() != 0))
        fail(i, "there are more than the ", expected, " samples that the header gives. Correct the header.");
    }
  }
  if (values.size() < expected)
    fail_count(values.size(), expected);
  if (ends_abruptly() && last_is_cut(numbers))
    fail_cut(numbers.back());
  values.resize(expected);
  return values;
}

std::vector<double> RecordText::fixed_values(const std::size_t begin, const std::size_t expected,
                                             const std::size_t width) const {
  std::vector<double> values;
  for (std::size_t i = begin; values.size() < expected; ++i) {
    if (i >= size())
      fail_count(values.size(), expected);
    const std::string_view text = std::string_view(lines[i]).substr(0, lines[i].find_last_not_of(' ') + 1);
    for (std::size_t at = 0; at < text.size() && values.size() < expected; at += width) {
      if (at + width > text.size())
        fail(i, excerpt(text.substr(at)), " does not fill its field of ", width,
             " characters. Get a complete, unedited copy.");
      values.push_back(number(i, text.substr(at, width)));
    }
  }
  return values;
}

void RecordText::fail_cut(const std::string_view last_number) const {
  fail(size() - 1, "the file is cut off within its last number, ", excerpt(last_number),
       ". Get a complete copy.");
}

void RecordText::fail_count(const std::size_t found, const std::size_t expected) const {
  fail(size() - 1, "the file ends after ", found, " of the ", expected,
       " samples that its header gives. Get a complete copy.");
}

} // namespace jiban
