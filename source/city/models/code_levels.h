#pragma once

#include <jiban/city/building_types.h>

namespace jiban {

/// From a word such as "moderate", "Pre-code" or "HC".
std::optional<CodeLevel> code_level_named(const std::string &word);

/// That for which a type's values hold: low for masonry, and high for all others.
CodeLevel own_code_level(const std::string &type);

/// Scales strength and drift limits as Hazus does from the own level of the design's type to another.
void apply_code_level(CodeLevel level, BuildingDesign &design);

} // namespace jiban
