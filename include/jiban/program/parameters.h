#pragma once

#include <jiban/base/error.h>
#include <jiban/base/text.h>

#include <array>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>

namespace jiban {

/// A program's parameters, each declared once beside its variable as "Section/Name", in a file format like
/// deal.II's. Names and choices may be typed in any letter case. The variables must outlive this object.
class Parameters {
public:
  /// Turns a value into the variable. It throws InputError with the cause; the name is added.
  using Reader = std::function<void(const std::string &value)>;

  /// Makes the paths in a value absolute.
  using Resolver = std::function<std::string(const std::string &value, const std::filesystem::path &base)>;

  /// A closed interval.
  struct Range {
    double lowest, highest;
  };

  Parameters();
  ~Parameters();

  void add(const std::string &name, const std::string &default_value, const std::string &description,
           Reader reader, Resolver resolver = {});

  /// The variable's present value is the default.
  void add_number(const std::string &name, double &variable, Range range, const std::string &description);

  /// A number that may be left empty.
  void add_number(const std::string &name, std::optional<double> &variable, Range range,
                  const std::string &description);

  /// A whole number.
  void add_count(const std::string &name, unsigned int &variable, Range range,
                 const std::string &description);

  /// One that may be left empty, which is the default.
  void add_count(const std::string &name, std::optional<unsigned int> &variable, Range range,
                 const std::string &description);

  /// Two numbers with a comma between them, or nothing.
  void add_pair(const std::string &name, std::optional<std::array<double, 2>> &variable, Range range,
                const std::string &description);

  /// Any count of numbers with commas between them, which are sorted and rid of repeats.
  void add_list(const std::string &name, std::vector<double> &variable, Range range,
                const std::string &description);

  /// The path of a file or a folder, or nothing.
  void add_path(const std::string &name, std::filesystem::path &variable, const std::string &description);

  /// One of some words. Without a default, an empty value leaves the variable alone.
  template <typename T>
  void add_choice(const std::string &name, T &variable, const std::string &default_word,
                  const std::vector<std::pair<std::string, T>> &choices, const std::string &description) {
    std::vector<std::string> words;
    words.reserve(choices.size());
    for (const auto &choice : choices)
      words.push_back(choice.first);
    add_words(name, default_word, words, description,
              [&variable, choices](const std::size_t i) { variable = choices[i].second; });
  }

  /// Reads a file if there is one, then the settings "Section/Name=value", and fills the variables. Paths are
  /// relative to the file and to the working directory, respectively. Throws InputError.
  void read(const std::optional<std::filesystem::path> &file, const std::vector<std::string> &settings);

  /// Records the value that the program chose for a parameter that was left open.
  void set_effective(const std::string &name, double value);
  void set_effective(const std::string &name, const std::array<double, 2> &value);
  void set_effective(const std::string &name, const std::string &value);

  /// The present value, as text.
  std::string value(const std::string &name) const;

  struct Value {
    std::string name, text;
    bool is_default;
  };

  /// All present values, in the order of their declaration.
  std::vector<Value> values() const;

  /// A parameter file with the present values and their descriptions.
  std::string text() const;

  /// The Resolver of a value that is one path, or empty. It may be quoted, start with `~`, and have `\`
  /// between folders. Throws InputError.
  static std::string resolve_path(const std::string &value, const std::filesystem::path &base);

  /// For `--resume`, after read(): gives the parameters that the user left open the defaults with which the
  /// run began, and returns those by name. All ranks call it. It may be empty.
  std::function<std::map<std::string, std::string>()> on_resume;

private:
  struct Entry {
    std::string section, name, default_value, description, value;
    Reader reader;
    Resolver resolver;
    std::filesystem::path base; ///< The folder that paths in the value are relative to.
  };

  void add_words(const std::string &name, const std::string &default_word,
                 const std::vector<std::string> &words, const std::string &description,
                 std::function<void(std::size_t)> choose);
  std::size_t find(const std::string &full_name) const;
  void read_statements(const std::filesystem::path &file);

  std::vector<Entry> entries;
};

} // namespace jiban
