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

// Footprints and building types. They cover OpenStreetMap, Overture, PLATEAU and R2D, also where a shapefile
// has cut a name to ten letters.
inline constexpr Quantity building_id{"id", D::text,
                                      "@id|building id|bldg id|full id|osm id|osm way id|建物ID"};
inline constexpr Quantity building_height{
    "height", D::length,
    "building height|measured height|bldg measured height|measuredHe|bldg height|height roof|"
    "est height|render height|hauteur|hoehe|höhe|高さ|計測高さ|solid height"};
inline constexpr Quantity storeys{
    "storeys", D::number,
    "stories|building levels|building l|levels|num floors|floors|number of stories|number of storeys|"
    "number of floors|NumberOfSt|num stories|num storeys|num story|n storeys|n stories|n floors|floor count|"
    "storeys above ground|bldg storeys above ground|storeysAbo|階数|地上階数"};
inline constexpr Quantity building_type{"type", D::text,
                                        "structure type|StructureT|structural type|struct type|hazus class|"
                                        "hazus type|model building type"};
inline constexpr Quantity outline{"wkt", D::text,
                                  "geometry|geom|the geom|footprint|wkt geom|outline|polygon"};
inline constexpr Quantity footprint_area{"footprint_area", D::area,
                                         "plan area|fp area|fp areas|area|area in meters"};
inline constexpr Quantity building_use{"building"};
inline constexpr Quantity underground{"is_underground", D::text, "underground|is undergr"};
inline constexpr Quantity building_location{"location"};
inline constexpr Quantity basements{
    "basements", D::number, "building levels underground|num floors underground|storeys below ground"};
inline constexpr Quantity map_layer{"layer", D::number, "level"};
inline constexpr Quantity lowest_height{"min_height", D::length, "building min height|render min height"};
inline constexpr Quantity lowest_storey{"min_floor", D::number, "building min level|min level"};
inline constexpr Quantity tags{"other_tags", D::text, "all tags|tags"};
inline constexpr Quantity building_period{"period", D::time};
inline constexpr Quantity building_damping{"damping", D::fraction, "damping ratio"};
inline constexpr Quantity building_strength{"strength", D::fraction};
inline constexpr Quantity hardening{"hardening", D::fraction};
inline constexpr Quantity floor_mass{"floor_mass", D::mass_per_area};

} // namespace names
} // namespace jiban
