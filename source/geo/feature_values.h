#pragma once

#include "geo/features.h"

/// What the attributes of features mean.
namespace jiban::geo {

/// Whether the text, in the form of normalize_name(), is one of the words.
bool is_one_of(const std::string &text, std::initializer_list<std::string_view> words);

/// Whether a height or a count is absent, or one of the usual marks for "unknown": 0, -1, or PLATEAU's nines.
bool means_unknown(const Feature::Value &value);

/// As match_heading(), and also for a unit that follows without a space, as in HeightFt.
std::optional<HeadingMatch> match_field(const std::string &field, const Quantity &quantity);

/// The quantity behind one of FootprintSettings::number_fields, which must outlive it.
Quantity number_quantity(const std::string &name);

/// A value in SI units, by the unit in its text, or else that of its field, or else the factor `unstated`.
std::optional<double> measure(const Feature::Value &value, Dimension dimension, double unstated = 1);

/// Metres in the unit of lengths that state none: that of the settings, or else `map_unit`. Throws InputError
/// if a field contradicts the settings, or if the heights of storeys show that the map's unit is wrong.
double choose_length_unit(const FootprintSettings &settings, const std::vector<Feature> &features,
                          double map_unit, Warnings &warnings);

/// Why the feature is no building on the ground; empty if it is one.
std::string why_no_building(const Feature &feature, bool file_marks_buildings);

/// Gives a footprint its id, type, height, storeys and numbers, and notes what is doubtful about them.
void read_values(Footprint &footprint, const Feature &feature, const FootprintSettings &settings,
                 double length_unit);

} // namespace jiban::geo
