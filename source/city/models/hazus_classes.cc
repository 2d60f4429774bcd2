#include "city/models/hazus_classes.h"

#include <jiban/base/text.h>

#include <boost/algorithm/string.hpp>

namespace jiban {

std::optional<HazusType> hazus_type(const std::string &text, const double height) {
  struct Class {
    std::string_view code, type, source_level;
  };
  // A class without a level has only the nearest type by its material and its drift limits.
  constexpr std::array<Class, 16> classes{{{"w1", "wood", "hc"},
                                           {"w2", "wood", ""},
                                           {"mh", "wood", ""},
                                           {"urm", "masonry", "lc"},
                                           {"c3", "masonry", ""},
                                           {"s5", "masonry", ""},
                                           {"c1", "concrete frame", "hc"},
                                           {"c2", "concrete wall", "hc"},
                                           {"pc1", "concrete wall", ""},
                                           {"pc2", "concrete wall", ""},
                                           {"rm1", "concrete wall", ""},
                                           {"rm2", "concrete wall", ""},
                                           {"s1", "steel frame", "hc"},
                                           {"s2", "steel frame", ""},
                                           {"s3", "steel frame", ""},
                                           {"s4", "steel frame", ""}}};
  std::string code = normalize_name(text);
  code.erase(std::remove_if(code.begin(), code.end(), boost::is_any_of(" .")), code.end());
  if (boost::starts_with(code, "str"))
    code.erase(0, 3);
  for (const auto &[start, type, source_level] : classes) {
    if (!boost::starts_with(code, start))
      continue;
    std::string level = code.substr(start.size());
    char rise = height < 12 ? 'l' : height < 25 ? 'm' : 'h';
    const bool states_rise = level.size() % 2 == 1 && boost::is_any_of("lmh")(level[0]);
    if (states_rise) {
      rise = level[0];
      level.erase(0, 1);
    }
    if (!level.empty() && level != "hc" && level != "mc" && level != "lc" && level != "pc")
      return std::nullopt;
    std::string name(type);
    if (start == "c1")
      name += rise == 'l' ? " low" : rise == 'm' ? " mid" : " high";
    if (start == "s1" && states_rise && rise == 'h')
      name = "tower";
    return HazusType{name, !source_level.empty() && (level.empty() || level == source_level)};
  }
  return std::nullopt;
}

} // namespace jiban
