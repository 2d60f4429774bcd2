#pragma once

#include "geo/gdal_access.h"

#include <jiban/geo/footprints.h>

#include <algorithm>
#include <limits>

/// Plane geometry on the polygons of one footprint.
namespace jiban::geo {

using Shape = std::vector<Polygon>;

/// Calls visit(ring) for each outer ring and each hole.
template <typename AnyShape, typename Visit>
void for_rings(AnyShape &shape, const Visit &visit) {
  for (auto &polygon : shape) {
    visit(polygon.outer);
    for (auto &hole : polygon.holes)
      visit(hole);
  }
}

template <typename AnyShape, typename Visit>
void for_corners(AnyShape &shape, const Visit &visit) {
  for_rings(shape, [&](auto &ring) { std::for_each(ring.begin(), ring.end(), visit); });
}

/// Positive if the corners run counter-clockwise.
inline double triangle_area(const MapPoint &a, const MapPoint &b, const MapPoint &c) {
  return ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
}

struct Box {
  static constexpr double far = std::numeric_limits<double>::infinity();
  MapPoint low = {far, far}, high = {-far, -far};

  void add(const MapPoint &point);
  void add(const Shape &shape);
  MapPoint size() const { return {high[0] - low[0], high[1] - low[1]}; }
};

Box box_of(const std::vector<MapPoint> &points);
Box box_of(const Shape &shape);
bool is_finite(const Shape &shape);

/// Moves all corners at once. Those without a place in the target become NaN.
void transform_shapes(std::vector<Shape> &shapes, const Projection &from, const Projection &to,
                      DatumShift shift = DatumShift::required);
void shift(Shape &shape, const MapPoint &by);

/// Gives the rings the directions that Polygon promises. The next three functions rely on them.
void orient(Shape &shape);
double area(const Shape &shape);
MapPoint centroid(const Shape &shape);
/// Twice the area over the perimeter, which is the width of a strip.
double mean_width(const Polygon &polygon);

/// What makes a shape invalid, such as "self-intersection", or nothing.
std::string invalidity(const Shape &shape);
/// Whether more than so many pairs of edges cross. The time grows with the square of the corners.
bool crosses_itself_over(const Shape &shape, std::size_t times);
/// What the outer rings enclose and the holes do not; empty if that is nothing.
Shape made_valid(const Shape &shape);
/// The part of one valid shape outside another; nothing if that cannot be computed.
std::optional<Shape> difference(const Shape &shape, const Shape &other);
/// Triangles between the polygon's own corners; empty if none are found.
Shape delaunay_triangles(const Polygon &polygon);

} // namespace jiban::geo
