#include "geo/shapes.h"

#include <algorithm>
#include <cmath>

namespace jiban {
namespace {

using Triangle = std::array<MapPoint, 3>;

constexpr int max_tiles_per_side = 1000;
constexpr std::size_t n_monomials = 6;

MapPoint crossing(const MapPoint &a, const MapPoint &b, int axis, double level) {
  const double t = (level - a[axis]) / (b[axis] - a[axis]);
  MapPoint point = {a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])};
  point[axis] = level;
  return point;
}

/// Cuts a polygon into trapezoids at the north of every corner. This gives many triangles, but cannot fail.
void add_strips(const geo::Shape &polygon, std::vector<Triangle> &triangles) {
  std::vector<double> levels;
  geo::for_corners(polygon, [&](const MapPoint &point) { levels.push_back(point[1]); });
  std::sort(levels.begin(), levels.end());
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  for (std::size_t l = 1; l < levels.size(); ++l) {
    std::vector<std::array<MapPoint, 2>> sides;
    geo::for_rings(polygon, [&](const Ring &ring) {
      for (std::size_t i = 0, j = ring.size() - 1; i < ring.size(); j = i++)
        if ((ring[i][1] < levels[l]) != (ring[j][1] < levels[l]))
          sides.push_back(
              {crossing(ring[i], ring[j], 1, levels[l - 1]), crossing(ring[i], ring[j], 1, levels[l])});
    });
    std::sort(sides.begin(), sides.end(),
              [](const auto &a, const auto &b) { return a[0][0] + a[1][0] < b[0][0] + b[1][0]; });
    for (std::size_t s = 1; s < sides.size(); s += 2)
      for (const Triangle &triangle : {Triangle{sides[s - 1][0], sides[s][0], sides[s][1]},
                                       Triangle{sides[s - 1][0], sides[s][1], sides[s - 1][1]}})
        if (geo::triangle_area(triangle[0], triangle[1], triangle[2]) > 0)
          triangles.push_back(triangle);
  }
}

void add_triangles(const Polygon &polygon, std::vector<Triangle> &triangles) {
  geo::Shape whole = {polygon};
  geo::orient(whole);
  // GEOS fails on some arrangements of holes, which the area shows.
  const geo::Shape found = geo::delaunay_triangles(polygon);
  if (std::abs(geo::area(found) - geo::area(whole)) > 1e-11 * geo::area(whole))
    return add_strips(whole, triangles);
  for (const Polygon &triangle : found)
    triangles.push_back({triangle.outer[0], triangle.outer[1], triangle.outer[2]});
}

/// The part of a convex ring between `low` and `low + 1` on an axis.
Ring clip(Ring ring, int axis, double low) {
  for (const double sign : {1, -1}) {
    const double level = sign > 0 ? low : low + 1;
    const auto inside = [&](const MapPoint &point) { return sign * (point[axis] - level) >= 0; };
    Ring part;
    for (std::size_t i = 0, j = ring.size() - 1; i < ring.size(); j = i++) {
      if (inside(ring[i]) != inside(ring[j]))
        part.push_back(crossing(ring[j], ring[i], axis, level));
      if (inside(ring[i]))
        part.push_back(ring[i]);
    }
    ring = std::move(part);
  }
  return ring;
}

/// Weights on seven points that integrate 1, x, y, xx, xy and yy to zero, by Gauss-Jordan elimination.
std::array<double, n_monomials + 1> null_weights(const std::vector<AreaPoint> &points) {
  std::array<std::array<double, n_monomials + 1>, n_monomials> rows{};
  for (std::size_t p = 0; p <= n_monomials; ++p) {
    const double x = points[p].position[0] - points[0].position[0];
    const double y = points[p].position[1] - points[0].position[1];
    const std::array<double, n_monomials> monomials = {1, x, y, x * x, x * y, y * y};
    for (std::size_t m = 0; m < n_monomials; ++m)
      rows[m][p] = monomials[m];
  }
  std::map<std::size_t, const double *> pivot_rows; // By column.
  for (auto &row : rows) {
    const std::size_t pivot = std::max_element(row.begin(), row.end(),
                                               [](double a, double b) { return std::abs(a) < std::abs(b); }) -
                              row.begin();
    if (row[pivot] == 0)
      continue;
    for (auto &other : rows)
      if (&other != &row) {
        const double factor = other[pivot] / row[pivot];
        for (std::size_t p = 0; p <= n_monomials; ++p)
          other[p] = p == pivot ? 0 : other[p] - factor * row[p];
      }
    pivot_rows[pivot] = row.data();
  }
  std::array<double, n_monomials + 1> weights{};
  std::size_t free = 0;
  while (pivot_rows.count(free) > 0)
    ++free;
  weights[free] = 1;
  for (const auto &[pivot, row] : pivot_rows)
    weights[pivot] = -row[free] / row[pivot];
  return weights;
}

/// Adds a point to a rule, and keeps it to six by Caratheodory's theorem: moving along null weights changes
/// no integral, and goes on until one weight is zero.
void add_point(std::vector<AreaPoint> &rule, const AreaPoint &point) {
  rule.push_back(point);
  if (rule.size() <= n_monomials)
    return;
  const auto null = null_weights(rule);
  std::size_t first = 0;
  for (std::size_t p = 1; p < rule.size(); ++p)
    if (null[p] / rule[p].weight > null[first] / rule[first].weight)
      first = p;
  const double step = rule[first].weight / null[first];
  for (std::size_t p = 0; p < rule.size(); ++p)
    rule[p].weight = p == first ? 0 : rule[p].weight - step * null[p];
  rule.erase(std::remove_if(rule.begin(), rule.end(), [](const AreaPoint &p) { return p.weight <= 0; }),
             rule.end());
}

/// The rules of the unit squares that the triangles meet, by the squares' corners.
std::map<MapPoint, std::vector<AreaPoint>> tile_rules(const std::vector<Triangle> &triangles) {
  const auto for_slices = [](const Ring &ring, int axis, const auto &visit) {
    const geo::Box box = geo::box_of(ring);
    if (!ring.empty())
      for (int low = static_cast<int>(box.low[axis]); low < box.high[axis]; ++low)
        visit(low, clip(ring, axis, low));
  };
  std::map<MapPoint, std::vector<AreaPoint>> rules;
  for (const Triangle &triangle : triangles)
    for_slices({triangle.begin(), triangle.end()}, 0, [&](double column, const Ring &slice) {
      for_slices(slice, 1, [&](double row, const Ring &piece) {
        for (std::size_t i = 2; i < piece.size(); ++i) {
          const Triangle t = {piece[0], piece[i - 1], piece[i]};
          if (const double area = geo::triangle_area(t[0], t[1], t[2]); area > 1e-12)
            for (const MapPoint &corner : t)
              add_point(rules[{column, row}], {{(t[0][0] + t[1][0] + t[2][0]) / 6 + corner[0] / 2,
                                                (t[0][1] + t[1][1] + t[2][1]) / 6 + corner[1] / 2},
                                               area / 3});
        }
      });
    });

  // Gauss's rule serves a full square with fewer points, and symmetrically.
  const double near = 0.5 - std::sqrt(1.0 / 12);
  for (auto &[corner, rule] : rules) {
    double area = 0;
    for (const AreaPoint &point : rule)
      area += point.weight;
    if (area < 1 - 1e-9)
      continue;
    rule.clear();
    for (const double y : {near, 1 - near})
      for (const double x : {near, 1 - near})
        rule.push_back({{corner[0] + x, corner[1] + y}, area / 4});
  }
  return rules;
}

/// Tiles follow the longest wall, so that they fit a rectangle at any angle.
void add_points(const Polygon &polygon, double spacing, std::vector<AreaPoint> &points) {
  const Ring &ring = polygon.outer;
  MapPoint along{};
  for (std::size_t i = 0, j = ring.size() - 1; i < ring.size(); j = i++)
    if (const MapPoint wall = {ring[i][0] - ring[j][0], ring[i][1] - ring[j][1]};
        std::hypot(wall[0], wall[1]) > std::hypot(along[0], along[1]))
      along = wall;
  const double angle = std::atan2(along[1], along[0]), c = std::cos(angle), s = std::sin(angle);
  const auto turned = [&](const MapPoint &p) {
    const double x = p[0] - ring[0][0], y = p[1] - ring[0][1];
    return MapPoint{c * x + s * y, c * y - s * x};
  };
  geo::Box box;
  for (const MapPoint &point : ring)
    box.add(turned(point));
  MapPoint tile{};
  for (const int d : {0, 1}) {
    const double width = box.size()[d];
    if (!(width > 0))
      return;
    tile[d] = width / std::clamp<double>(std::ceil(width / spacing - 1e-6), 1, max_tiles_per_side);
  }

  std::vector<Triangle> triangles;
  add_triangles(polygon, triangles);
  for (Triangle &triangle : triangles)
    for (MapPoint &corner : triangle) {
      const MapPoint p = turned(corner);
      corner = {(p[0] - box.low[0]) / tile[0], (p[1] - box.low[1]) / tile[1]};
    }
  for (const auto &[corner, rule] : tile_rules(triangles))
    for (const AreaPoint &point : rule) {
      const double x = box.low[0] + tile[0] * point.position[0], y = box.low[1] + tile[1] * point.position[1];
      points.push_back(
          {{ring[0][0] + c * x - s * y, ring[0][1] + s * x + c * y}, point.weight * tile[0] * tile[1]});
    }
}

} // namespace

std::vector<std::array<MapPoint, 3>> triangulate(const Footprint &footprint) {
  std::vector<Triangle> triangles;
  for (const Polygon &polygon : footprint.shape)
    add_triangles(polygon, triangles);
  return triangles;
}

std::vector<AreaPoint> integration_points(const Footprint &footprint, double spacing) {
  if (!(spacing > 0))
    throw std::invalid_argument("integration_points: the spacing must be positive.");
  std::vector<AreaPoint> points;
  for (const Polygon &polygon : footprint.shape)
    add_points(polygon, spacing, points);
  return points;
}

} // namespace jiban
