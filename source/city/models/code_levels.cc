#include "city/models/code_levels.h"

#include <jiban/base/text.h>

#include <algorithm>

namespace jiban {

namespace {

/// The yield acceleration in g and the four drift limits in per cent, by code level, of the low-rise classes
/// in the Hazus Earthquake Model Technical Manual.
struct HazusLevels {
  std::string_view keyword;
  std::array<std::array<double, 5>, 4> values;
};

constexpr std::array<std::array<double, 5>, 4> of_steel{{{0.062, 0.48, 0.76, 1.62, 4},
                                                         {0.062, 0.6, 0.96, 2.03, 5},
                                                         {0.125, 0.6, 1.04, 2.35, 6},
                                                         {0.25, 0.6, 1.2, 3, 8}}};

/// W1, URML, C2L, S1L twice, and C1L for all other types.
constexpr std::array<HazusLevels, 6> hazus_levels{{{"wood",
                                                    {{{0.2, 0.32, 0.79, 2.45, 6},
                                                      {0.2, 0.4, 0.99, 3.06, 7.5},
                                                      {0.3, 0.4, 0.99, 3.06, 7.5},
                                                      {0.4, 0.4, 1.2, 4, 10}}}},
                                                   {"masonry",
                                                    {{{0.2, 0.24, 0.48, 1.2, 2.8},
                                                      {0.2, 0.3, 0.6, 1.5, 3.5},
                                                      {0.2, 0.3, 0.6, 1.5, 3.5},
                                                      {0.2, 0.3, 0.6, 1.5, 3.5}}}},
                                                   {"wall",
                                                    {{{0.1, 0.32, 0.61, 1.58, 4},
                                                      {0.1, 0.4, 0.76, 1.97, 5},
                                                      {0.2, 0.4, 0.84, 2.32, 6},
                                                      {0.4, 0.4, 1, 3, 8}}}},
                                                   {"steel", of_steel},
                                                   {"tower", of_steel},
                                                   {"",
                                                    {{{0.062, 0.4, 0.64, 1.6, 4},
                                                      {0.062, 0.5, 0.8, 2, 5},
                                                      {0.125, 0.5, 0.87, 2.33, 6},
                                                      {0.25, 0.5, 1, 3, 8}}}}}};

const HazusLevels &levels_of(const std::string &type) {
  return *std::find_if(hazus_levels.begin(), hazus_levels.end(),
                       [name = normalize_name(type)](const HazusLevels &own) {
                         return name.find(own.keyword) != std::string::npos;
                       });
}

} // namespace

const char *to_string(const CodeLevel level) {
  constexpr std::array<const char *, 4> names{"pre", "low", "moderate", "high"};
  return names.at(static_cast<std::size_t>(level));
}

std::optional<CodeLevel> code_level_named(const std::string &word) {
  const std::string typed = normalize_name(word);
  for (const CodeLevel level : {CodeLevel::pre, CodeLevel::low, CodeLevel::moderate, CodeLevel::high})
    if (const std::string name = to_string(level);
        typed == name || typed == name + " code" || typed == name.substr(0, 1) + 'c')
      return level;
  return std::nullopt;
}

CodeLevel own_code_level(const std::string &type) {
  return levels_of(type).keyword == "masonry" ? CodeLevel::low : CodeLevel::high;
}

void apply_code_level(const CodeLevel level, BuildingDesign &design) {
  const auto &values = levels_of(design.type).values;
  const auto &own = values[static_cast<std::size_t>(own_code_level(design.type))],
             &wanted = values[static_cast<std::size_t>(level)];
  design.code_level = level;
  design.strength *= wanted[0] / own[0];
  for (std::size_t k = 0; k < design.drift_limits.size(); ++k)
    design.drift_limits[k] = std::max(design.drift_limits[k] * (wanted[k + 1] / own[k + 1]),
                                      k > 0 ? design.drift_limits[k - 1] : 0);
}

} // namespace jiban
