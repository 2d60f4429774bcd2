#pragma once

#include <string>

namespace jiban {

/// The shortest text that reads back as the same number.
std::string shortest_text(double value);

} // namespace jiban
