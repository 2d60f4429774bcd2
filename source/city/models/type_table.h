#pragma once

#include <jiban/city/building_types.h>

#include <string_view>

namespace jiban {

std::vector<BuildingType> built_in_types();

/// The checked rows of a table of types: their names differ, and at least one is a default.
std::vector<BuildingType> read_types(const std::filesystem::path &file, Warnings &warnings);

/// Why the value makes no sense for this column, override or dimension, with the remedy; else nothing.
std::string objection(std::string_view quantity, double value);

/// Why a floor mass that has no objection still looks like a slip; else nothing.
std::string doubt_about_floor_mass(double value);

} // namespace jiban
