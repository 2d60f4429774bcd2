#include "geo/feature_values.h"

#include <cpl_json.h>
#include <ogr_geometry.h>

#include <algorithm>

namespace jiban::geo {
namespace {

constexpr std::size_t max_corners = 20'000;

Ring read_ring(const OGRLinearRing &line) {
  Ring ring(line.getNumPoints());
  for (int i = 0; i < line.getNumPoints(); ++i)
    ring[i] = {line.getX(i), line.getY(i)};
  ring.erase(std::unique(ring.begin(), ring.end()), ring.end());
  if (ring.size() > 1 && ring.front() == ring.back())
    ring.pop_back();
  return ring;
}

void collect_parts(const OGRGeometry &geometry, Shape &shape) {
  const OGRwkbGeometryType type = wkbFlatten(geometry.getGeometryType());
  if (geometry.IsEmpty())
    return;
  if (OGR_GT_IsSubClassOf(type, wkbPolygon)) {
    const OGRPolygon &polygon = *geometry.toPolygon();
    shape.push_back({read_ring(*polygon.getExteriorRing()), {}});
    for (int h = 0; h < polygon.getNumInteriorRings(); ++h)
      if (!polygon.getInteriorRing(h)->IsEmpty())
        shape.back().holes.push_back(read_ring(*polygon.getInteriorRing(h)));
    if (shape.back().outer.empty())
      shape.pop_back();
  } else if (type == wkbCurvePolygon) {
    if (const OGRGeometryUniquePtr linear{geometry.getLinearGeometry()})
      collect_parts(*linear, shape);
  } else if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection)) {
    for (const OGRGeometry *part : *geometry.toGeometryCollection())
      collect_parts(*part, shape);
  } else if (OGR_GT_IsSubClassOf(type, wkbPolyhedralSurface)) {
    for (const OGRPolygon *face : *geometry.toPolyhedralSurface())
      collect_parts(*face, shape);
  }
}

bool has_faces(const OGRGeometry &geometry) {
  const OGRwkbGeometryType type = wkbFlatten(geometry.getGeometryType());
  if (type == wkbGeometryCollection)
    for (const OGRGeometry *part : *geometry.toGeometryCollection())
      if (has_faces(*part))
        return true;
  return OGR_GT_IsSubClassOf(type, wkbPolyhedralSurface) != 0;
}

/// From a GeoJSON geometry or feature, or from a bare list of corners.
OGRGeometry *geometry_of_json(const std::string &text) {
  CPLJSONDocument document;
  if (!document.LoadMemory(text[0] == '[' ? R"({"type":"Polygon","coordinates":[)" + text + "]}" : text))
    return nullptr;
  const CPLJSONObject root = document.GetRoot(), inner = root.GetObj("geometry");
  // Only these members are passed on, since "crs" could link to another file.
  CPLJSONObject plain;
  const CPLJSONObject &geometry = inner.IsValid() ? inner : root;
  plain.Add("type", geometry.GetString("type"));
  if (const CPLJSONArray coordinates = geometry.GetArray("coordinates"); coordinates.IsValid())
    plain.Add("coordinates", coordinates);
  return OGRGeometryFactory::createFromGeoJson(plain);
}

} // namespace

void set_shape(Feature &feature, const OGRGeometry *geometry) {
  if (geometry == nullptr || geometry->IsEmpty()) {
    feature.fault = "no geometry";
    return;
  }
  feature.fault.clear();
  collect_parts(*geometry, feature.shape);
  feature.is_solid = has_faces(*geometry);
  if (wkbFlatten(geometry->getGeometryType()) == wkbPoint)
    feature.point = {geometry->toPoint()->getX(), geometry->toPoint()->getY()};
  if (feature.shape.empty())
    feature.fault = concat("the geometry is a ", geometry->getGeometryName(), ", not a polygon");
  if (!is_finite(feature.shape)) {
    feature.fault = "a coordinate is not a finite number";
    feature.shape.clear();
  }
  std::size_t n_corners = 0;
  for_rings(feature.shape, [&](const Ring &ring) { n_corners += ring.size(); });
  if (n_corners > max_corners) {
    feature.fault = concat("the outline has more than the limit of ", max_corners, " corners");
    feature.shape.clear();
  }
}

void set_shape_from_values(Feature &feature, Features &features) {
  const auto point = [&](Role x, Role y, Dimension dimension) {
    const std::optional<double> a = measure(feature[x], dimension), b = measure(feature[y], dimension);
    return a && b ? std::optional(MapPoint{*a, *b}) : std::nullopt;
  };
  const std::optional<MapPoint> degrees = point(Role::longitude, Role::latitude, Dimension::angle);
  const std::string text = CPLString(feature[Role::outline].text).replaceAll("\u00a0", " ");
  const bool is_json = starts_as_json(text) || text[0] == '[';
  features.implies_degrees = features.implies_degrees || degrees || is_json;

  OGRGeometry *geometry = nullptr;
  if (is_json)
    geometry = geometry_of_json(text);
  else if (!text.empty())
    OGRGeometryFactory::createFromWkt(text.c_str(), nullptr, &geometry);
  if (geometry != nullptr) {
    set_shape(feature, OGRGeometryUniquePtr(geometry).get());
  } else if (!text.empty()) {
    feature.fault = is_json ? "the geometry is not valid GeoJSON" : "the geometry is not valid WKT";
  } else if (const auto place = degrees ? degrees : point(Role::east, Role::north, Dimension::length)) {
    const OGRPoint single((*place)[0], (*place)[1]);
    set_shape(feature, &single);
  } else if (const std::string &x = feature[Role::longitude].text, &y = feature[Role::latitude].text;
             !x.empty() || !y.empty()) {
    feature.fault =
        concat("the longitude ", excerpt(x), " and latitude ", excerpt(y), " are not two decimal numbers");
  }
  feature.values.erase(Role::outline);
}

} // namespace jiban::geo
