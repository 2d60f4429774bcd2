#include "geo/raster_data.h"
#include "tables/units.h"

namespace jiban::geo {
namespace {

/// The unit at the start of text such as "feet above sea level".
std::optional<double> leading_length(const std::string &text) {
  constexpr std::size_t max_bytes = 200;
  std::string words = normalize_name(text.substr(0, max_bytes));
  if (words.rfind("in ", 0) == 0)
    words.erase(0, 3);
  while (!unit_factor(words, Dimension::length) && words.find(' ') != std::string::npos)
    words.erase(words.rfind(' '));
  return unit_factor(words, Dimension::length);
}

/// What follows "Zunits" in an Arc/Info projection file, which GDAL ignores. It is "NO" if there is no unit.
std::string arc_info_unit(GDALDataset &dataset) {
  for (const std::string &file : take_strings(dataset.GetFileList()))
    if (EQUAL(CPLGetExtension(file.c_str()), "prj") || EQUAL(CPLGetFilename(file.c_str()), "prj.adf"))
      for (const std::string &text : take_strings(CSLLoad2(file.c_str(), 100, 100'000, nullptr)))
        if (const std::string line = trim(text); STARTS_WITH_CI(line.c_str(), "zunits"))
          return trim(line.substr(6));
  return {};
}

} // namespace

void read_vertical_axis(RasterData &raster, bool map_is_in_metres) {
  const std::string file = raster.file.string();
  GDALDataset &dataset = *raster.dataset;
  GDALRasterBand &band = *dataset.GetRasterBand(1);
  std::string stated = trim(band.GetUnitType());
  std::optional<double> unit = leading_length(stated);
  if (const auto kind = dimension_of(stated); kind && kind != Dimension::length && kind != Dimension::number)
    refuse(file, "the values have the unit ", excerpt(stated),
           ", which is not a length. Give a raster of elevations or depths.");

  // The CF conventions of netCDF name the direction in an attribute.
  const char *const positive = band.GetMetadataItem("positive");
  raster.points_down = positive != nullptr && EQUAL(positive, "down");
  if (const OGRSpatialReference *reference = dataset.GetSpatialRef();
      reference && reference->GetAxesCount() == 3) {
    OGRAxisOrientation direction = OAO_Other;
    double metres = 0;
    reference->GetAxis(nullptr, 2, &direction, &metres);
    raster.points_down = raster.points_down || direction == OAO_Down;
    unit = unit.value_or(metres);
  }
  if (const std::string arc = unit ? "" : arc_info_unit(dataset); !arc.empty() && !EQUAL(arc.c_str(), "no")) {
    stated = arc;
    // A number counts the units in a metre.
    const std::optional<double> count = to_number(arc);
    unit = count ? 1 / *count : leading_length(arc);
  }

  if (unit && !(*unit > 0 && *unit <= 1000))
    refuse(file, "the projection gives the elevations a unit of ", *unit,
           " m. Correct it, or state the unit with gdal_edit.py -units m.");
  if (!unit && !stated.empty())
    raster.warnings.push_back(
        concat(file, ": the unit ", excerpt(stated), " is unknown, so the elevations are taken as metres."));
  else if (!unit && !map_is_in_metres)
    raster.warnings.push_back(
        file + ": the map coordinates are not in metres and the elevations state no unit, so they are taken "
               "as metres. If they are feet, say so with gdal_edit.py -units ft.");
  raster.metres_per_unit = unit.value_or(1);
}

} // namespace jiban::geo
