// Parameter files and settings.

#include "fuzz/targets.h"

#include <jiban/program/parameters.h>

namespace jiban::fuzz {
namespace {

/// One parameter of each kind.
struct Declared {
  Declared() {
    parameters.add_path("Ground/Profile", path, "A path.");
    parameters.add_pair("Ground/Size", pair, {0, 1e6}, "A pair.");
    parameters.add_choice("Ground/Sides", choice, "free field", {{"free field", 0}, {"periodic", 1}},
                          "Words.");
    parameters.add_number("Solver/Tolerance", number, {0, 1}, "A number.");
    parameters.add_number("Solver/Time step", optional, {0, 1}, "A number or nothing.");
    parameters.add_count("Solver/Degree", count, {1, 8}, "A count.");
    parameters.add_list("Output/Periods", list, {0, 100}, "A list.");
    parameters.add("Output/Receivers", "", "Text.", [this](const std::string &value) { text = value; });
  }

  auto numbers() const { return std::tie(pair, choice, number, optional, count, list); }

  std::filesystem::path path;
  std::optional<std::array<double, 2>> pair;
  int choice = 0;
  double number = 0.5;
  std::optional<double> optional;
  unsigned int count = 2;
  std::vector<double> list = {1, 2};
  std::string text;
  Parameters parameters;
};

} // namespace

/// A first line that starts with `--set ` is a setting from the command line. Paths are not opened.
void read_parameters(const std::string &bytes) {
  const std::size_t start = bytes.rfind("--set ", 0) == 0 ? std::min(bytes.find('\n'), bytes.size()) : 0;
  std::vector<std::string> settings;
  if (start > 0)
    settings.push_back(bytes.substr(6, std::min(start, bytes.find('\0')) - 6));
  Declared first;
  first.parameters.read(as_file("case.prm", bytes.substr(start)), settings);
  require(first.number >= 0 && first.number <= 1 && first.count >= 1 && first.count <= 8 &&
              all_finite(first.list) && all_finite(first.pair.value_or(std::array{0., 0.})),
          "values are in their ranges");

  Declared second;
  try {
    second.parameters.read(as_file("again.prm", first.parameters.text()), {});
  } catch (const InputError &error) {
    require(false, error.what());
  }
  require(second.numbers() == first.numbers(), "the written file gives the same numbers");
  // A file's tabs are read as spaces.
  if ((first.text + first.path.string()).find('\t') == std::string::npos)
    require(second.text == first.text && second.path == first.path, "the written file gives the same text");
}

} // namespace jiban::fuzz
