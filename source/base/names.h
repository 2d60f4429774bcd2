#pragma once

#include "base/units.h"

#include <map>
#include <vector>

namespace jiban {

/// Something that a column of a table or a field of a map may hold, and the headings that it goes by.
struct Quantity {
  std::string_view name; ///< As the manual and the messages spell it.
  Dimension dimension = Dimension::text;
  std::string_view other_names = {}; ///< Separated by `|`, the better ones first.
};

/// A heading such as `Vs [m/s]`, split into the name and what stands in the brackets.
struct Heading {
  std::string name, unit;
};

Heading split_heading(std::string_view heading);

/// How a heading names a quantity.
struct HeadingMatch {
  std::size_t rank = 0; ///< Zero for the quantity's own name, then by the order of the other names.
  std::string unit;     ///< As typed; empty if none is stated. One in brackets may be unknown.
};

/// Compares without regard to letter case, spaces and punctuation, so that `H_max` is `hmax`. A unit may
/// follow the name, as in `Vs [ft/s]`, `vs_m_s`, `Depth in m` or `damping %`.
std::optional<HeadingMatch> match_heading(std::string_view heading, const Quantity &quantity);

/// The names of several quantities, to tell a header from other lines quickly.
class Vocabulary {
public:
  explicit Vocabulary(const std::vector<Quantity> &quantities);

  /// How many different quantities the cells name.
  std::size_t count_named(const std::vector<std::string> &cells) const;

private:
  std::multimap<std::string, Quantity> quantities_;
};

/// Whether the heading is one slip of the keys away from a name of the quantity.
bool resembles(std::string_view heading, const Quantity &quantity);

/// The usual headings. A short one such as `h` means different things in different tables, so each reader
/// looks only for its own quantities.
namespace names {

using D = Dimension;

// Places: receivers, sources and points on a map.
inline constexpr Quantity name{"name", D::text,
                               "station|station name|station code|receiver|receiver name|site|site name|"
                               "label|code|sta|id|station id|site id|point|名称|観測点"};
inline constexpr Quantity east{"east", D::length, "easting|x|utm e|utm x|utm east|utm easting|x coord|e"};
inline constexpr Quantity north{"north", D::length,
                                "northing|y|utm n|utm y|utm north|utm northing|y coord|n"};
inline constexpr Quantity longitude{"longitude", D::angle, "lon|long|lng|経度"};
inline constexpr Quantity latitude{"latitude", D::angle, "lat|緯度"};
inline constexpr Quantity depth{"depth", D::length,
                                "depth below surface|depth below ground|burial|dep|深さ|深度"};
inline constexpr Quantity elevation{"elevation", D::length, "elev|altitude|alt|標高"};

// Records and sources.

// Layers and curves.

// Footprints and building types.

} // namespace names
} // namespace jiban
