#pragma once

#include "tables/units.h"

#include <map>
#include <vector>

namespace jiban {

/// Something that a column of a table or a field of a map may hold, and the headings that it goes by.
struct Quantity {
  std::string_view name; ///< As the manual and the messages spell it.
  Dimension dimension = Dimension::text;
  std::string_view other_names = {}; ///< Separated by `|`, the better ones first.
  std::string_view keywords = {};    ///< Any heading that holds one of these names the quantity too.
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
inline constexpr Quantity sample_time{"time", D::time, "t|times|sec|secs|seconds|時間|時刻"};
inline constexpr Quantity source_elevation{"elevation", D::length, "z|elev|altitude|alt|標高"};
inline constexpr Quantity onset{"onset", D::time,
                                "onset time|start time|start|rupture time|trup|t0|tinit|delay"};
inline constexpr Quantity duration{"duration", D::time, "rise time|trise|rise|source duration"};
inline constexpr Quantity strike{"strike", D::angle, "stk|走向"};
inline constexpr Quantity dip{"dip", D::angle, "傾斜"};
inline constexpr Quantity rake{"rake", D::angle, "slip angle|すべり角"};
inline constexpr Quantity moment{"moment", D::moment, "seismic moment|scalar moment|m0|mo"};
inline constexpr Quantity magnitude{"mw", D::number, "moment magnitude|magnitude|mag"};

// Layers and curves.
inline constexpr Quantity layer_name{
    "name", D::text,
    "layer name|soil name|material name|material|soil|soil type|lithology|formation|stratum|description|"
    "soil description|layer|layer no|layer number|no|id|層名|地層名|土質|土質名"};
inline constexpr Quantity thickness{"thickness", D::length,
                                    "layer thickness|layer height|thick|thk|thkns|dz|層厚"};
inline constexpr Quantity bottom{
    "bottom", D::length,
    "bottom elevation|elevation bottom|bottom elev|elev bottom|base elevation|bottom level|z bottom|z bot|"
    "layer bottom|bot|base|下端標高"};
inline constexpr Quantity top{
    "top", D::length, "top elevation|elevation top|top elev|elev top|top level|z top|layer top|上端標高"};
inline constexpr Quantity bottom_depth{
    "depth", D::length,
    "depth bottom|bottom depth|depth bot|bot depth|depth base|base depth|depth to|to depth|depth to bottom|"
    "depth to base|depth of bottom|depth of base|depth to bottom of layer|layer bottom depth|bottom of layer|"
    "lower depth|end depth|depth end|d bottom|d bot|to|dep|深度|深さ|下端深度"};
inline constexpr Quantity top_depth{
    "depth_top", D::length,
    "top depth|depth from|from depth|depth to top|depth of top|depth to top of layer|layer top depth|"
    "top of layer|upper depth|start depth|depth start|d top|from|上端深度"};
inline constexpr Quantity vs{
    "vs", D::speed,
    "shear wave velocity|shear velocity|shear wave speed|shear speed|s wave velocity|s wave speed|s velocity|"
    "velocity s|vel s|s vel|shear vel|vel shear|vs velocity|average vs|mean vs|vs avg|vs mean|"
    "s wave|vs0|vsv|cs|beta|β|S波速度|せん断波速度"};
inline constexpr Quantity vp{
    "vp", D::speed,
    "p wave velocity|p wave speed|p velocity|velocity p|vel p|p vel|compression wave velocity|"
    "compressional wave velocity|compressional velocity|compression velocity|vp velocity|p "
    "wave|vpv|cp|alpha|α|"
    "P波速度"};
inline constexpr Quantity shear_modulus{
    "shear_modulus", D::stress,
    "gmax|g0|max shear modulus|maximum shear modulus|small strain shear modulus|initial shear modulus"};
inline constexpr Quantity youngs_modulus{"youngs_modulus", D::stress,
                                         "young modulus|elastic modulus|modulus of elasticity|ヤング率"};
inline constexpr Quantity poisson_ratio{
    "poisson_ratio", D::number, "poissons ratio|poisson|poissons|poisson coefficient|nu|ν|pr|ポアソン比"};
inline constexpr Quantity density{"density", D::density,
                                  "mass density|bulk density|wet density|total density|soil density|"
                                  "saturated density|rho sat|unit mass|dens|den|rho|ρ|ro|密度|湿潤密度"};
inline constexpr Quantity unit_weight{
    "unit_weight", D::unit_weight,
    "total unit weight|bulk unit weight|wet unit weight|moist unit weight|soil unit weight|unit wt|"
    "specific weight|weight density|weight|gamma|gamma t|gamma total|"
    "saturated unit weight|gamma sat|γsat|γ|γt|uw|単位体積重量"};
inline constexpr Quantity damping{
    "damping", D::fraction,
    "damping ratio|small strain damping|small strain damping ratio|low strain damping|minimum damping|"
    "minimum damping ratio|min damping|damping min|initial damping|material "
    "damping|damp|dmin|hmin|h0|d0|ds|xi|ξ|"
    "zeta|ζ|減衰定数|減衰比"};
inline constexpr Quantity qs{"qs", D::number, "quality factor|q factor|q shear|q beta|q mu|q|Q値"};
inline constexpr Quantity qp{"qp", D::number, "q alpha"};
inline constexpr Quantity hmax{"hmax", D::fraction,
                               "maximum damping|max damping|damping max|maximum damping ratio|max damping "
                               "ratio|dmax|xi max|最大減衰定数"};
inline constexpr Quantity reference_strain{"reference_strain", D::fraction,
                                           "reference shear strain|ref strain|strain ref|gamma r|gamma "
                                           "ref|reference gamma|gamma 0.5|gamma 50|γr|γref|"
                                           "γ0.5|γ50|基準ひずみ|規準ひずみ"};
inline constexpr Quantity curve{
    "curve", D::text,
    "curves|curve file|soil curve|modulus curve|modulus reduction curve|mrd curve|mrd|nonlinear curve"};
inline constexpr Quantity vs_bottom{"vs_bottom", D::speed, "bottom vs|vs base|vs bot|vs at bottom"};
inline constexpr Quantity plasticity_index{"plasticity_index", D::fraction, "plasticity|pi|ip|塑性指数"};
inline constexpr Quantity ocr{"ocr", D::number, "overconsolidation ratio|過圧密比"};
inline constexpr Quantity k0{"k0", D::number, "ko|K₀|earth pressure coefficient|静止土圧係数"};
inline constexpr Quantity uniformity{"uniformity", D::number,
                                     "uniformity coefficient|coefficient of uniformity|uc|均等係数"};
inline constexpr Quantity grain_size{"d50", D::length,
                                     "mean grain size|median grain size|grain size|平均粒径"};
inline constexpr Quantity strength{
    "strength", D::stress,
    "shear strength|undrained strength|undrained shear strength|su|tau max|せん断強さ"};
inline constexpr Quantity cohesion{"cohesion", D::stress, "effective cohesion|c|粘着力"};
inline constexpr Quantity friction_angle{
    "friction_angle", D::angle,
    "effective friction angle|angle of friction|internal friction angle|friction|phi|φ|ϕ|内部摩擦角"};
// These letters stand for either quantity, and count where no other heading gives it.
inline constexpr Quantity thickness_letter{"thickness", D::length, "h|d|t"};
inline constexpr Quantity damping_letter{"damping", D::fraction, "h|d"};

inline constexpr Quantity strain{"strain", D::fraction, "gamma|γ|gamma c|γc", "strain|ひずみ"};
inline constexpr Quantity modulus_ratio{
    "modulus_ratio", D::fraction,
    "shear modulus ratio|modulus reduction|shear modulus reduction|mod reduc|normalized shear modulus|"
    "normalised shear modulus|normalized modulus|normalised modulus|g ratio|G/G0|G/Go|G/G₀|G/Gmax|Gsec/Gmax|"
    "Gsec/G0|せん断剛性比|剛性比",
    "G/Gmax|G/G0|modulus reduction"};
inline constexpr Quantity loop_damping{"damping", D::fraction, "d|h|ds|xi|ξ|zeta|ζ|beta|β|lambda|λ",
                                       "damp|減衰"};

// Footprints and building types. They cover OpenStreetMap, Overture, PLATEAU and R2D, also where a shapefile
// has cut a name to ten letters.
inline constexpr Quantity building_id{"id", D::text,
                                      "@id|building id|bldg id|full id|osm id|osm way id|建物ID"};
inline constexpr Quantity building_height{
    "height", D::length,
    "building height|measured height|bldg measured height|measuredHe|bldg height|height roof|"
    "bldg hgt|hgt|mean height|height mean|est height|render height|"
    "hauteur|hoehe|höhe|高さ|計測高さ|solid height"};
inline constexpr Quantity storeys{
    "storeys", D::number,
    "stories|building levels|building l|levels|num floors|floors|number of stories|number of storeys|"
    "number of floors|NumberOfSt|num stories|num storeys|num story|n storeys|n stories|n floors|floor count|"
    "no of stories|no of storeys|no of floors|no floors|nb etages|"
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
inline constexpr Quantity building_year{"year", D::number,
                                        "year built|year of construction|yearOfCons|bldg year of "
                                        "construction|construction year|built|start date|建築年"};
inline constexpr Quantity building_period{"period", D::time};
inline constexpr Quantity building_damping{"damping", D::fraction, "damping ratio"};
inline constexpr Quantity building_strength{"strength", D::fraction};
inline constexpr Quantity hardening{"hardening", D::fraction};
inline constexpr Quantity floor_mass{"floor_mass", D::mass_per_area};

} // namespace names
} // namespace jiban
