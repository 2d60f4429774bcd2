#pragma once

#include <string>

namespace jiban {

/// The names by which checkpoints know the parts of the ground.
constexpr const char *yielding_part = "yielding soil", *elastic_part = "elastic soil", *sides_part = "sides";

inline std::string section_of_part(const std::string &name) {
  return "part: " + name;
}

} // namespace jiban
