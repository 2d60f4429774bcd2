#pragma once

#include <optional>
#include <string>

namespace jiban {

/// The built-in type that stands for a model building type of Hazus.
struct HazusType {
  std::string name;
  bool is_source = false; ///< Whether the type's values are those of this class, at any stated code level.
};

/// From a class such as "W1", "URM-L" or "C1.M.HC"; nothing for other text. The height serves where the class
/// leaves it open.
std::optional<HazusType> hazus_type(const std::string &text, double height);

} // namespace jiban
