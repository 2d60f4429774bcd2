#pragma once

#include "base/text_names.h"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jiban {

/// The most samples in a channel.
constexpr std::size_t max_samples = 1'000'000;

/// The most channels or columns in a file.
constexpr std::size_t max_channels = 100;

/// What a regular expression has found in a line of a header.
struct Match {
  std::vector<std::string> groups; ///< Trimmed. The whole match is the first.
  std::size_t line = 0;            ///< If a RecordText was searched.

  explicit operator bool() const { return !groups.empty(); }

  /// Empty if nothing was found.
  std::string operator[](const std::size_t group) const { return *this ? groups.at(group) : ""; }
};

/// Patterns match in any letter case.
Match match(const std::string &line, const std::string &pattern);
bool matches(const std::string &line, const std::string &pattern);

/// Appends the words of a line, which lie between spaces or touch at a sign.
void append_numbers(std::string_view line, std::vector<std::string_view> &numbers);

/// The same as to_number(), but the exponent may also begin with D.
std::optional<double> fortran_number(std::string text);

/// Whether a line holds words or marks, or nothing, rather than samples. A row with a damaged or missing
/// sample is no text.
bool is_prose(std::string_view line);

/// Seconds since 1970. A day of the year is a day of January. Nothing if a part is out of range.
std::optional<double> calendar_time(double year, double month, double day, double hour, double minute,
                                    double second);

/// The same for the first date in a text that has the year first and a time of day.
std::optional<double> calendar_time(const std::string &text);

/// Whether the last number has fewer characters after its point than all the others, which agree.
bool last_is_cut(const std::vector<std::string_view> &numbers);

/// The lines of a record in one of the agencies' formats, and what their readers share. Lines count from
/// zero.
class RecordText {
public:
  RecordText(std::filesystem::path path, std::vector<std::string> content, bool abrupt_end);

  std::size_t size() const { return lines.size(); }

  /// The number of lines before the closing text, if there is any.
  std::size_t data_end() const;

  /// The first lines, up to an index.
  std::vector<std::string> head(const std::size_t end) const { return {lines.begin(), lines.begin() + end}; }

  const std::filesystem::path &path() const { return file; }

  /// Refuses a file that ends before this line of its header.
  const std::string &line(std::size_t index) const;

  /// The first line from `begin` to before `end` that matches, within the length of a header.
  Match find(const std::string &pattern, std::size_t begin = 0, std::size_t end = SIZE_MAX) const;

  /// The same for a line that must be there, which the message calls `what`.
  Match require(const std::string &pattern, const std::string &what, std::size_t begin = 0) const;

  /// The text of a line as a number.
  double number(std::size_t index, std::string_view text) const;

  /// The text of a line as a number of samples.
  std::size_t count(std::size_t index, std::string_view text) const;

  /// The `expected` numbers from a line to the closing text. They lie between spaces, or touch at a sign.
  std::vector<double> free_values(std::size_t begin, std::size_t expected) const;

  /// The `expected` numbers from a line on, right-aligned in fields of one width.
  std::vector<double> fixed_values(std::size_t begin, std::size_t expected, std::size_t width) const;

  template <typename... Pieces>
  [[noreturn]] void fail(const std::size_t index, const Pieces &...pieces) const {
    refuse_at(where_line(file, index), pieces...);
  }

  [[noreturn]] void fail_cut(std::string_view last_number) const;

  /// Whether the file stops at the last character of a value, as one that is cut off may.
  bool ends_abruptly() const { return abrupt_end && data_end() == size(); }

private:
  [[noreturn]] void fail_count(std::size_t found, std::size_t expected) const;

  std::filesystem::path file;
  std::vector<std::string> lines;
  bool abrupt_end;
};

} // namespace jiban
