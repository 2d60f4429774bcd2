#include "geo/gdal_access.h"

#include <cmath>

namespace jiban::geo {
namespace {

/// Datums on the ellipsoid of GPS lie within a few metres of each other. Maps on a sphere take their
/// longitudes and latitudes from those datums too.
bool is_earth_centred(const OGRSpatialReference &reference) {
  return std::abs(reference.GetSemiMajor() - 6'378'137) < 2.5 || reference.GetInvFlattening() == 0;
}

/// A PROJ string may give only an ellipsoid, and then contradicts no datum on that ellipsoid.
bool may_share_datum(const OGRSpatialReference &a, const OGRSpatialReference &b) {
  const auto is_nameless = [](const OGRSpatialReference &reference) {
    const char *const datum = reference.GetAttrValue("DATUM");
    return datum == nullptr || CPLString(datum).ifind("unknown") != std::string::npos;
  };
  return (is_earth_centred(a) && is_earth_centred(b)) ||
         (std::abs(a.GetSemiMajor() - b.GetSemiMajor()) < 0.01 && (is_nameless(a) || is_nameless(b)));
}

std::unique_ptr<OGRCoordinateTransformation> find_transformation(const Projection &from, const Projection &to,
                                                                 const DatumShift shift) {
  const OGRSpatialReference &a = from.data().reference, &b = to.data().reference;
  OGRCoordinateTransformationOptions options;
  options.SetBallparkAllowed(shift == DatumShift::optional || may_share_datum(a, b));
  return std::unique_ptr<OGRCoordinateTransformation>(OGRCreateCoordinateTransformation(&a, &b, options));
}

} // namespace

bool is_same(const OGRSpatialReference &a, const OGRSpatialReference &b) {
  const std::array<const char *, 2> options = {"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES", nullptr};
  return a.IsSame(&b, options.data()) != 0;
}

bool knows_datum_shift(const Projection &from, const Projection &to) {
  const QuietGdal quiet;
  return from.empty() || to.empty() || may_share_datum(from.data().reference, to.data().reference) ||
         find_transformation(from, to, DatumShift::required) != nullptr;
}

void transform_points(std::vector<MapPoint> &points, const Projection &from, const Projection &to,
                      const DatumShift shift) {
  if (from.empty() || to.empty() || points.empty())
    return;
  const QuietGdal quiet;
  if (is_same(from.data().reference, to.data().reference))
    return;
  std::unique_ptr<OGRCoordinateTransformation> transformation =
      find_transformation(from, to, DatumShift::required);
  if (!transformation) {
    transformation = find_transformation(from, to, DatumShift::optional);
    if (!transformation)
      throw InputError(concat("No transformation leads from ", from.name(), " to ", to.name(), gdal_reason(),
                              ". Check the projections."));
    if (shift == DatumShift::required)
      throw InputError(
          concat("No datum shift is known from ", from.name(), " to ", to.name(),
                 ", and without one places can be a kilometre off. Give all maps on one datum, or write "
                 "the projection as a PROJ string with the shift in +towgs84."));
  }
  for (MapPoint &point : points)
    if (!transformation->Transform(1, &point[0], &point[1]) || !std::isfinite(point[0] + point[1]))
      point = {NAN, NAN};
}

std::vector<MapPoint> transformed(std::vector<MapPoint> points, const Projection &from, const Projection &to,
                                  const DatumShift shift) {
  const std::vector<MapPoint> given = points;
  transform_points(points, from, to, shift);
  for (std::size_t i = 0; i < points.size(); ++i)
    if (std::isnan(points[i][0]))
      throw InputError(concat("The point ", describe(given[i]), " of ", from.name(), " has no place in ",
                              to.name(), ". Check the projections, and that east or longitude comes first."));
  return points;
}

} // namespace jiban::geo
