#include "geo/shapes.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include <algorithm>
#include <cmath>

namespace jiban::geo {
namespace {

/// A context without message handlers prints nothing. Failures show as null pointers.
GEOSContextHandle_t geos() {
  thread_local const std::unique_ptr<GEOSContextHandle_HS, void (*)(GEOSContextHandle_t)> context(
      GEOS_init_r(), GEOS_finish_r);
  return context.get();
}

struct Destroy {
  void operator()(GEOSGeometry *geometry) const { GEOSGeom_destroy_r(geos(), geometry); }
};
using Geometry = std::unique_ptr<GEOSGeometry, Destroy>;

GEOSGeometry *to_geos(const Ring &ring) {
  // GEOS wants a closed ring of at least four points.
  const std::size_t size = ring.empty() ? 0 : std::max<std::size_t>(ring.size() + 1, 4);
  GEOSCoordSequence *const points = GEOSCoordSeq_create_r(geos(), size, 2);
  for (std::size_t i = 0; i < size; ++i) {
    const MapPoint &point = ring[i < ring.size() ? i : 0];
    GEOSCoordSeq_setXY_r(geos(), points, i, point[0], point[1]);
  }
  return GEOSGeom_createLinearRing_r(geos(), points);
}

Geometry to_geos(const Shape &shape) {
  std::vector<GEOSGeometry *> parts;
  for (const Polygon &polygon : shape) {
    std::vector<GEOSGeometry *> holes(polygon.holes.size());
    for (std::size_t h = 0; h < holes.size(); ++h)
      holes[h] = to_geos(polygon.holes[h]);
    parts.push_back(GEOSGeom_createPolygon_r(geos(), to_geos(polygon.outer), holes.data(), holes.size()));
  }
  return Geometry(parts.size() == 1
                      ? parts[0]
                      : GEOSGeom_createCollection_r(geos(), GEOS_MULTIPOLYGON, parts.data(), parts.size()));
}

Ring ring_of(const GEOSGeometry *line) {
  const GEOSCoordSequence *const points = GEOSGeom_getCoordSeq_r(geos(), line);
  Ring ring(std::max(GEOSGeomGetNumPoints_r(geos(), line) - 1, 0));
  for (std::size_t i = 0; i < ring.size(); ++i)
    GEOSCoordSeq_getXY_r(geos(), points, i, &ring[i][0], &ring[i][1]);
  return ring;
}

void collect(const GEOSGeometry *geometry, Shape &shape) {
  if (geometry == nullptr || GEOSisEmpty_r(geos(), geometry) != 0)
    return;
  const int type = GEOSGeomTypeId_r(geos(), geometry);
  if (type == GEOS_POLYGON) {
    shape.push_back({ring_of(GEOSGetExteriorRing_r(geos(), geometry)), {}});
    for (int h = 0; h < GEOSGetNumInteriorRings_r(geos(), geometry); ++h)
      shape.back().holes.push_back(ring_of(GEOSGetInteriorRingN_r(geos(), geometry, h)));
  } else if (type == GEOS_MULTIPOLYGON || type == GEOS_GEOMETRYCOLLECTION) {
    for (int part = 0; part < GEOSGetNumGeometries_r(geos(), geometry); ++part)
      collect(GEOSGetGeometryN_r(geos(), geometry, part), shape);
  }
}

Shape shape_of(const Geometry &geometry) {
  Shape shape;
  collect(geometry.get(), shape);
  orient(shape);
  return shape;
}

/// The signed area, and its first moments about `from`.
std::array<double, 3> moments(const Ring &ring, const MapPoint &from) {
  std::array<double, 3> sums{};
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const MapPoint &p = ring[i], &q = ring[(i + 1) % ring.size()];
    const double px = p[0] - from[0], py = p[1] - from[1], qx = q[0] - from[0], qy = q[1] - from[1];
    const double cross = px * qy - py * qx;
    sums = {sums[0] + cross, sums[1] + cross * (px + qx), sums[2] + cross * (py + qy)};
  }
  return {sums[0] / 2, sums[1] / 6, sums[2] / 6};
}

double signed_area(const Ring &ring) {
  return ring.empty() ? 0 : moments(ring, ring[0])[0];
}

} // namespace

void Box::add(const MapPoint &point) {
  low = {std::fmin(low[0], point[0]), std::fmin(low[1], point[1])};
  high = {std::fmax(high[0], point[0]), std::fmax(high[1], point[1])};
}

void Box::add(const Shape &shape) {
  for_corners(shape, [&](const MapPoint &point) { add(point); });
}

Box box_of(const std::vector<MapPoint> &points) {
  Box box;
  for (const MapPoint &point : points)
    box.add(point);
  return box;
}

Box box_of(const Shape &shape) {
  Box box;
  box.add(shape);
  return box;
}

bool is_finite(const Shape &shape) {
  bool finite = true;
  // Areas and moments must stay finite too.
  for_corners(shape, [&](const MapPoint &p) { finite = finite && std::abs(p[0]) + std::abs(p[1]) < 1e12; });
  return finite;
}

void transform_shapes(std::vector<Shape> &shapes, const Projection &from, const Projection &to,
                      const DatumShift shift) {
  std::vector<MapPoint> points;
  for (const Shape &shape : shapes)
    for_corners(shape, [&](const MapPoint &point) { points.push_back(point); });
  transform_points(points, from, to, shift);
  auto next = points.begin();
  for (Shape &shape : shapes)
    for_corners(shape, [&](MapPoint &point) { point = *next++; });
}

void shift(Shape &shape, const MapPoint &by) {
  for_corners(shape, [&](MapPoint &point) { point = {point[0] + by[0], point[1] + by[1]}; });
}

void orient(Shape &shape) {
  for (Polygon &polygon : shape) {
    if (signed_area(polygon.outer) < 0)
      std::reverse(polygon.outer.begin(), polygon.outer.end());
    for (Ring &hole : polygon.holes)
      if (signed_area(hole) > 0)
        std::reverse(hole.begin(), hole.end());
  }
}

double area(const Shape &shape) {
  double sum = 0;
  for_rings(shape, [&](const Ring &ring) { sum += signed_area(ring); });
  return sum;
}

MapPoint centroid(const Shape &shape) {
  if (shape.empty())
    return {};
  const MapPoint from = box_of(shape).low;
  std::array<double, 3> sums{};
  for_rings(shape, [&](const Ring &ring) {
    const auto part = moments(ring, from);
    sums = {sums[0] + part[0], sums[1] + part[1], sums[2] + part[2]};
  });
  return sums[0] > 1e-9 ? MapPoint{from[0] + sums[1] / sums[0], from[1] + sums[2] / sums[0]} : from;
}

double mean_width(const Polygon &polygon) {
  const Shape shape = {polygon};
  double perimeter = 0;
  for_rings(shape, [&](const Ring &ring) {
    for (std::size_t i = 0, j = ring.size() - 1; i < ring.size(); j = i++)
      perimeter += std::hypot(ring[i][0] - ring[j][0], ring[i][1] - ring[j][1]);
  });
  return 2 * area(shape) / perimeter;
}

std::string invalidity(const Shape &shape) {
  char *reason = nullptr;
  if (GEOSisValidDetail_r(geos(), to_geos(shape).get(), 0, &reason, nullptr) == 1)
    return {};
  std::string text = CPLString(reason != nullptr ? reason : "unknown fault").tolower();
  GEOSFree_r(geos(), reason);
  return text;
}

bool crosses_itself_over(const Shape &shape, std::size_t times) {
  using Edge = std::array<MapPoint, 2>;
  std::vector<Edge> edges;
  for_rings(shape, [&](const Ring &ring) {
    for (std::size_t i = 0, j = ring.size() - 1; i < ring.size(); j = i++)
      edges.push_back({std::min(ring[i], ring[j]), std::max(ring[i], ring[j])});
  });
  // The walls and floors of a solid repeat each edge in plan.
  std::sort(edges.begin(), edges.end());
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  const auto separates = [](const Edge &line, const Edge &other) {
    return triangle_area(line[0], line[1], other[0]) * triangle_area(line[0], line[1], other[1]) < 0;
  };
  std::size_t count = 0;
  for (auto a = edges.begin(); a != edges.end() && count <= times; ++a)
    for (auto b = a + 1; b != edges.end() && (*b)[0] < (*a)[1]; ++b)
      count += separates(*a, *b) && separates(*b, *a) ? 1 : 0;
  return count > times;
}

Shape made_valid(const Shape &shape) {
  // The default method would turn the place where two parts overlap into a hole.
  GEOSMakeValidParams *const parameters = GEOSMakeValidParams_create_r(geos());
  GEOSMakeValidParams_setMethod_r(geos(), parameters, GEOS_MAKE_VALID_STRUCTURE);
  GEOSMakeValidParams_setKeepCollapsed_r(geos(), parameters, 0);
  const Geometry valid(GEOSMakeValidWithParams_r(geos(), to_geos(shape).get(), parameters));
  GEOSMakeValidParams_destroy_r(geos(), parameters);
  return shape_of(valid);
}

std::optional<Shape> difference(const Shape &shape, const Shape &other) {
  const Geometry rest(GEOSDifference_r(geos(), to_geos(shape).get(), to_geos(other).get()));
  return rest ? std::optional(shape_of(rest)) : std::nullopt;
}

Shape delaunay_triangles(const Polygon &polygon) {
  return shape_of(Geometry(GEOSConstrainedDelaunayTriangulation_r(geos(), to_geos(Shape{polygon}).get())));
}

} // namespace jiban::geo
