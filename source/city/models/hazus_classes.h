#pragma once

#include <jiban/city/building_types.h>

namespace jiban {

/// The built-in type that stands for a model building type of Hazus.
struct HazusType {
  std::string name;
  bool is_source = false; ///< Whether the type's values are those of this class.
  std::optional<CodeLevel> level;
};

/// From a class such as "W1", "URM-L" or "C1.M.HC"; nothing for other text. The height serves where the class
/// leaves it open.
std::optional<HazusType> hazus_type(const std::string &text, double height);

} // namespace jiban
