#include "city/models/hazus_classes.h"

#include "city/models/code_levels.h"

#include <jiban/base/text.h>

#include <boost/algorithm/string.hpp>

namespace jiban {

std::optional<HazusType> hazus_type(const std::string &text, const double height) {
  struct Class {
    std::string_view code, type;
    bool is_source;
  };
  // A class that is no source has only the nearest type by its material and its drift limits.
  constexpr std::array<Class, 16> classes{{{"w1", "wood", true},
                                           {"w2", "wood", false},
                                           {"mh", "wood", false},
                                           {"urm", "masonry", true},
                                           {"c3", "masonry", false},
                                           {"s5", "masonry", false},
                                           {"c1", "concrete frame", true},
                                           {"c2", "concrete wall", true},
                                           {"pc1", "concrete wall", false},
                                           {"pc2", "concrete wall", false},
                                           {"rm1", "concrete wall", false},
                                           {"rm2", "concrete wall", false},
                                           {"s1", "steel frame", true},
                                           {"s2", "steel frame", false},
                                           {"s3", "steel frame", false},
                                           {"s4", "steel frame", false}}};
  std::string code = normalize_name(text);
  code.erase(std::remove_if(code.begin(), code.end(), boost::is_any_of(" .")), code.end());
  if (boost::starts_with(code, "str"))
    code.erase(0, 3);
  for (const auto &[start, type, is_source] : classes) {
    if (!boost::starts_with(code, start))
      continue;
    std::string level = code.substr(start.size());
    char rise = height < 12 ? 'l' : height < 25 ? 'm' : 'h';
    const bool states_rise = level.size() % 2 == 1 && boost::is_any_of("lmh")(level[0]);
    if (states_rise) {
      rise = level[0];
      level.erase(0, 1);
    }
    if (!level.empty() && !code_level_named(level))
      return std::nullopt;
    std::string name(type);
    if (start == "c1")
      name += rise == 'l' ? " low" : rise == 'm' ? " mid" : " high";
    if (start == "s1" && states_rise && rise == 'h')
      name = "tower";
    return HazusType{name, is_source, code_level_named(level)};
  }
  return std::nullopt;
}

} // namespace jiban
