#include "program/parameter_values.h"

#include "base/text_names.h"

#include <jiban/program/parameters.h>

#include <boost/algorithm/string.hpp>

#include <charconv>
#include <cmath>
#include <set>

namespace jiban {

namespace {

constexpr std::size_t most_numbers = 1000;

double read_number(const std::string &text, const Parameters::Range range) {
  // A decimal comma is plain unless it could also group thousands.
  const std::size_t comma = text.find(',');
  const bool could_group =
      comma != std::string::npos && comma >= 1 && comma <= 3 && text.size() == comma + 4 && text[0] != '0';
  if (could_group)
    throw InputError(
        concat(excerpt(text), " could have a decimal comma or grouped thousands. Write it without a comma."));
  const auto number = to_number(boost::replace_first_copy(text, ",", "."));
  if (!number)
    throw InputError(
        concat(excerpt(text), " is not a number. Write one number, in SI units and without the unit."));
  if (*number < range.lowest || *number > range.highest)
    throw InputError(
        concat(text, " is out of range. Give a value from ", range.lowest, " to ", range.highest, "."));
  return *number;
}

/// Counts before it splits, as the pieces take many times the memory of the text.
std::vector<std::string> split_numbers(const std::string &value) {
  const char separator = value.find(';') == std::string::npos ? ',' : ';';
  const std::size_t count = value.empty() ? 0 : 1 + std::count(value.begin(), value.end() - 1, separator);
  if (count > most_numbers)
    throw InputError(concat("that is ", count, " numbers, and the limit is ", most_numbers, "."));
  if (separator == ',' && has_doubtful_comma(value))
    throw InputError(concat(excerpt(value), " could have a decimal comma or grouped thousands. Write numbers "
                                            "without commas, and a space after each comma between them."));
  return split(value, separator);
}

unsigned int read_count(const std::string &value, const Parameters::Range range) {
  const double number = read_number(value, range);
  if (number != std::floor(number))
    throw InputError(concat(value, " is not a whole number."));
  return static_cast<unsigned int>(number);
}

} // namespace

std::string shortest_text(const double value) {
  std::array<char, 32> text;
  return {text.data(), std::to_chars(text.begin(), text.end(), value).ptr};
}

void Parameters::add_number(const std::string &name, double &variable, const Range range,
                            const std::string &description) {
  add(name, shortest_text(variable), description,
      [&variable, range](const std::string &value) { variable = read_number(value, range); });
}

void Parameters::add_number(const std::string &name, std::optional<double> &variable, const Range range,
                            const std::string &description) {
  add(name, variable ? shortest_text(*variable) : "", description,
      [&variable, range](const std::string &value) {
        variable = value.empty() ? std::nullopt : std::optional(read_number(value, range));
      });
}

void Parameters::add_count(const std::string &name, unsigned int &variable, const Range range,
                           const std::string &description) {
  add(name, std::to_string(variable), description,
      [&variable, range](const std::string &value) { variable = read_count(value, range); });
}

void Parameters::add_count(const std::string &name, std::optional<unsigned int> &variable, const Range range,
                           const std::string &description) {
  add(name, "", description, [&variable, range](const std::string &value) {
    variable = value.empty() ? std::nullopt : std::optional(read_count(value, range));
  });
}

void Parameters::add_pair(const std::string &name, std::optional<std::array<double, 2>> &variable,
                          const Range range, const std::string &description) {
  const std::string default_value =
      variable ? shortest_text((*variable)[0]) + ", " + shortest_text((*variable)[1]) : "";
  add(name, default_value, description, [&variable, range](const std::string &value) {
    if (value.empty())
      return;
    const auto pieces = split_numbers(value);
    if (pieces.size() != 2)
      throw InputError(
          concat(excerpt(value),
                 " is not two numbers. Give both, with a comma between them and with decimal points."));
    variable = {read_number(pieces[0], range), read_number(pieces[1], range)};
  });
}

void Parameters::add_list(const std::string &name, std::vector<double> &variable, const Range range,
                          const std::string &description) {
  std::vector<std::string> defaults(variable.size());
  std::transform(variable.begin(), variable.end(), defaults.begin(), shortest_text);
  add(name, boost::join(defaults, ", "), description, [&variable, range](const std::string &value) {
    std::set<double> numbers;
    // In `1,5, 2,5` only the commas before a space separate.
    const auto is_tight = [](const char a, const char b) { return a == ',' && b >= '0' && b <= '9'; };
    if (value.find_first_of(".;") == std::string::npos && value.find(", ") != std::string::npos &&
        std::adjacent_find(value.begin(), value.end(), is_tight) != value.end())
      throw InputError(concat(excerpt(value), " could have decimal commas. Write decimal points, or put "
                                              "semicolons between the numbers."));
    for (const std::string &piece : split_numbers(value))
      if (!piece.empty())
        numbers.insert(read_number(piece, range));
    variable.assign(numbers.begin(), numbers.end());
  });
}

void Parameters::add_path(const std::string &name, std::filesystem::path &variable,
                          const std::string &description) {
  add(
      name, "", description, [&variable](const std::string &value) { variable = value; }, resolve_path);
}

void Parameters::add_words(const std::string &name, const std::string &default_word,
                           const std::vector<std::string> &words, const std::string &description,
                           std::function<void(std::size_t)> choose) {
  const std::string list = boost::join(words, ", ");
  add(name, default_word, description + " One of: " + list + ".",
      [=, choose = std::move(choose)](const std::string &value) {
        if (value.empty() && default_word.empty())
          return;
        for (std::size_t i = 0; i < words.size(); ++i)
          if (normalize_name(words[i]) == normalize_name(value))
            return choose(i);
        throw InputError(concat(excerpt(value), " is not a choice. Use one of: ", list, "."));
      });
}

std::string Parameters::resolve_path(const std::string &value, const std::filesystem::path &base) {
  const bool quoted = value.size() >= 2 && (value[0] == '"' || value[0] == '\'') && value.back() == value[0];
  return value.empty() ? value
                       : trim(typed_path(quoted ? value.substr(1, value.size() - 2) : value, base).string());
}

} // namespace jiban
