#include "geo/gdal_access.h"

#include <algorithm>
#include <cmath>
#include <iomanip>

namespace jiban {
namespace {

constexpr double max_scale_error = 0.01;
constexpr std::size_t max_definition_bytes = 20'000;

std::string lower(const std::string &text) {
  return CPLString(text).tolower();
}

/// PROJ ignores a key in the wrong letter case, without a word. Returns nothing if the string names a file.
std::string in_proj_spelling(const std::string &text) {
  std::string result;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    const std::size_t begin = word[0] == '+' ? 1 : 0;
    const std::size_t equals = std::min(word.find('='), word.size());
    std::string key = lower(word.substr(begin, equals - begin));
    std::string value = word.substr(equals);
    const std::string small = lower(value);
    if (key == "r" || key.rfind("r_", 0) == 0)
      key = "R" + word.substr(begin + 1, equals - begin - 1);
    if (key != "datum" && key != "ellps")
      value = small;
    for (const char *capitals : {"=wgs", "=grs", "=nad", "=osgb"})
      if (small.rfind(capitals, 0) == 0)
        value = CPLString(value).toupper();
    if (key == "file" || (key == "init" && small.rfind("=epsg:", 0) != 0) ||
        (key.find("grids") != std::string::npos && value != "=@null"))
      return {};
    result += concat(result.empty() ? "+" : " +", key, value);
  }
  return result;
}

bool read_code(OGRSpatialReference &reference, const std::string &code) {
  return reference.SetFromUserInput(
             code.c_str(), OGRSpatialReference::SET_FROM_USER_INPUT_LIMITATIONS_get()) == OGRERR_NONE;
}

/// The registered code that means the same as the reference, or nothing.
std::string code_of(const OGRSpatialReference &reference) {
  const char *const authority = reference.GetAuthorityName(nullptr);
  const char *const number = reference.GetAuthorityCode(nullptr);
  if (authority == nullptr || number == nullptr)
    return {};
  const std::string code = concat(authority, ":", number);
  OGRSpatialReference registered;
  return read_code(registered, code) && geo::is_same(registered, reference) ? code : "";
}

/// Null unless the reference has a horizontal part on the Earth. A PROJ string is its own definition.
std::shared_ptr<const Projection::Data> make_data(const OGRSpatialReference &source,
                                                  const std::string &proj_string = {}) {
  auto data = std::make_shared<Projection::Data>();
  OGRSpatialReference &reference = data->reference;
  reference = source;
  if (reference.IsCompound())
    reference.StripVertical();
  if (!reference.IsProjected() && !reference.IsGeographic())
    return nullptr;
  if (reference.GetAxesCount() == 3)
    reference.DemoteTo2D(nullptr);
  reference.StripTOWGS84IfKnownDatum();

  std::string code = code_of(reference);
  if (code.empty() && proj_string.empty())
    if (OGRSpatialReference *const match = reference.FindBestMatch()) {
      reference = *match;
      match->Release();
      code = code_of(reference);
    }
  reference.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);

  const std::string title = reference.GetName() != nullptr ? reference.GetName() : "unnamed";
  data->definition = code.empty() ? proj_string : code;
  data->name = !code.empty() ? concat(code, " (", title, ")") : proj_string.empty() ? title : proj_string;
  if (data->definition.empty()) {
    const std::array<const char *, 3> options = {"FORMAT=WKT2", "MULTILINE=NO", nullptr};
    char *wkt = nullptr;
    reference.exportToWkt(&wkt, options.data());
    data->definition = wkt != nullptr ? wkt : "";
    CPLFree(wkt);
  }
  return data;
}

/// Why the projection does not give true metres east and north at a longitude and latitude, or nothing.
std::string distortion(const Projection &projection, const MapPoint &site) {
  const OGRSpatialReference &reference = projection.data().reference;
  if (projection.in_degrees())
    return "is in degrees";
  const char *unit = nullptr;
  if (reference.GetLinearUnits(&unit) != 1)
    return concat("has the unit '", unit, "'");
  if (reference.GetExtension("PROJCS", "PROJ4", nullptr) != nullptr &&
      projection.name().find("Mercator") != std::string::npos)
    return "is Web Mercator, which stretches lengths";

  // The images of one metre to the east and one to the north, from the radii of curvature of WGS 84.
  constexpr double step = 1e-4, radian = M_PI / 180, radius = 6378137, eccentricity2 = 0.00669437999;
  std::vector<MapPoint> p = {site, {site[0] + step, site[1]}, {site[0], site[1] + step}};
  geo::transform_points(p, Projection::longitude_latitude(), projection, geo::DatumShift::optional);
  const double w = std::sqrt(1 - eccentricity2 * std::pow(std::sin(site[1] * radian), 2));
  const double east = step * radian * radius / w * std::cos(site[1] * radian);
  const double north = step * radian * radius * (1 - eccentricity2) / (w * w * w);
  const double a = (p[1][0] - p[0][0]) / east, b = (p[2][0] - p[0][0]) / north;
  const double c = (p[1][1] - p[0][1]) / east, d = (p[2][1] - p[0][1]) / north;
  if (!std::isfinite(a + b + c + d))
    return "does not reach the site";
  if (a < std::abs(c) || d < std::abs(b))
    return "has axes that do not point east and north at the site";
  // The largest and the smallest scale are mean +- shear.
  const double mean = std::hypot(a + d, c - b) / 2, shear = std::hypot(a - d, c + b) / 2;
  const double error = std::abs(mean - 1) + shear;
  if (error > max_scale_error)
    return concat("distorts lengths by ", std::setprecision(3), 100 * error, " % at the site");
  return {};
}

/// On WGS 84, or on the input's own datum if no shift leads from that to WGS 84.
Projection utm_zone(const MapPoint &site, const Projection &input) {
  const int zone = std::min(static_cast<int>((std::remainder(site[0], 360) + 180) / 6), 59) + 1;
  Projection usual(concat("EPSG:", (site[1] < 0 ? 32700 : 32600) + zone));
  if (geo::knows_datum_shift(input, usual))
    return usual;
  OGRSpatialReference own;
  own.CopyGeogCSFrom(&input.data().reference);
  own.SetUTM(zone, site[1] < 0 ? FALSE : TRUE);
  return Projection(make_data(own));
}

MapPoint rough_longitude_latitude(const MapPoint &point, const Projection &projection) {
  return geo::transformed({point}, projection, Projection::longitude_latitude(),
                          geo::DatumShift::optional)[0];
}

} // namespace

Projection::Projection(const std::string &text) {
  const std::string typed = trim(text);
  if (typed.empty())
    return;
  if (typed.size() > max_definition_bytes)
    throw InputError(concat("the projection is longer than the limit of ", max_definition_bytes,
                            " bytes. Give its code, such as EPSG:6677."));
  const geo::QuietGdal quiet;
  OGRSpatialReference reference;
  std::string proj_string;
  bool known = false;
  // The forms are told apart here because GDAL would match any other word loosely against names.
  if (typed.find('[') != std::string::npos) {
    known = reference.importFromWkt(typed.c_str()) == OGRERR_NONE;
  } else if (typed.find('=') != std::string::npos) {
    proj_string = in_proj_spelling(typed);
    known = !proj_string.empty() && reference.importFromProj4(proj_string.c_str()) == OGRERR_NONE;
  } else {
    CPLString code = CPLString(typed).replaceAll(" ", "").toupper();
    if (code.find_first_not_of("0123456789") == std::string::npos)
      code = "EPSG:" + code;
    known = (code == "WGS84" || code.find(':') != std::string::npos) && code.find('/') == std::string::npos &&
            code.rfind("DICT:", 0) != 0 && read_code(reference, code);
  }
  if (known)
    data_ = make_data(reference, proj_string);
  if (!data_)
    throw InputError(concat(excerpt(typed), known ? " is not a horizontal" : " is not a known",
                            " map projection. Give a code such as EPSG:6677, WKT or a PROJ string; files and "
                            "URLs are not read."));
}

Projection Projection::longitude_latitude() {
  return Projection("EPSG:4326");
}

bool Projection::in_degrees() const {
  return data_ && data_->reference.IsGeographic();
}

std::string Projection::name() const {
  return data_ ? data_->name : "none";
}

std::string Projection::definition() const {
  return data_ ? data_->definition : "";
}

std::vector<MapPoint> Projection::transform(std::vector<MapPoint> points, const Projection &to) const {
  return geo::transformed(std::move(points), *this, to, geo::DatumShift::required);
}

double MapFrame::true_north() const {
  if (projection.empty())
    return 0;
  const MapPoint site =
      rough_longitude_latitude({origin[0] + size[0] / 2, origin[1] + size[1] / 2}, projection);
  constexpr double step = 1e-4;
  const std::vector<MapPoint> meridian = geo::transformed(
      {{site[0], std::max(site[1] - step, -90.0)}, {site[0], std::min(site[1] + step, 90.0)}},
      Projection::longitude_latitude(), projection, geo::DatumShift::optional);
  return std::atan2(meridian[1][0] - meridian[0][0], meridian[1][1] - meridian[0][1]) * 180 / M_PI;
}

Projection choose_projection(const Projection &wanted, const Projection &of_input, const MapPoint &centre) {
  if (wanted.empty() && of_input.empty())
    return {};
  const geo::QuietGdal quiet;
  const Projection &source = of_input.empty() ? wanted : of_input;
  const bool has_site = !source.in_degrees() || !of_input.empty();
  const MapPoint site = has_site ? rough_longitude_latitude(centre, source) : MapPoint{};
  if (wanted.empty())
    return distortion(of_input, site).empty() ? of_input : utm_zone(site, of_input);
  const std::string fault = distortion(wanted, site);
  if (!fault.empty())
    throw InputError(concat("Ground/Projection: ", wanted.name(), " ", fault,
                            ", but the model needs true metres. Choose a local projection, such as ",
                            has_site ? utm_zone(site, of_input).name() : "the UTM zone",
                            ", or leave it empty."));
  return wanted;
}

Projection geo::stated_projection(const OGRSpatialReference *reference) {
  // GeoPackage has placeholders whose names start so.
  if (reference == nullptr || reference->GetName() == nullptr ||
      STARTS_WITH(reference->GetName(), "Undefined"))
    return {};
  return Projection(make_data(*reference));
}

} // namespace jiban
