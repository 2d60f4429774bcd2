#include "geo/feature_places.h"

#include "geo/feature_values.h"

#include <algorithm>
#include <cmath>

namespace jiban::geo {
namespace {

// The usual building of a file is smaller than this in degrees, and larger in metres or feet.
constexpr double max_size_in_degrees = 0.05;

// A gap in metres beyond which a few footprints are strays, and one beyond which any minority is.
constexpr double stray_gap = 2000;
constexpr double certain_gap = 100'000;

/// A value from the middle; of two, the first given.
double median(std::vector<double> values) {
  const auto middle = values.begin() + (values.size() - 1) / 2;
  if (values.size() > 2)
    std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

/// A feature's box, which may be a point; nothing if it has no place.
std::optional<Box> place_of(const Feature &feature) {
  if (feature.point && std::abs((*feature.point)[0]) + std::abs((*feature.point)[1]) < 1e12 &&
      !feature[Role::area].text.empty())
    return Box{*feature.point, *feature.point};
  return feature.shape.empty() ? std::nullopt : std::optional(box_of(feature.shape));
}

MapPoint middle_of(const std::vector<Box> &boxes) {
  std::vector<double> easts, norths;
  for (const Box &box : boxes) {
    easts.push_back(box.low[0]);
    norths.push_back(box.low[1]);
  }
  return {median(easts), median(norths)};
}

} // namespace

std::pair<std::vector<std::size_t>, MapPoint> find_district(const std::vector<Box> &boxes,
                                                            const Projection &projection) {
  const MapPoint middle = middle_of(boxes);
  const bool degrees = projection.in_degrees();
  const double unit = degrees ? 111'000 : map_unit(projection);
  const double east_unit = degrees ? unit * std::cos(middle[1] * M_PI / 180) : unit;
  const auto offset = [&](const MapPoint &p) {
    return MapPoint{degrees ? std::remainder(p[0] - middle[0], 360) : p[0] - middle[0], p[1] - middle[1]};
  };
  std::vector<std::pair<double, std::size_t>> distances;
  for (std::size_t b = 0; b < boxes.size(); ++b) {
    const MapPoint low = offset(boxes[b].low), high = offset(boxes[b].high);
    distances.emplace_back(std::hypot(east_unit * std::max(std::abs(low[0]), std::abs(high[0])),
                                      unit * std::max(std::abs(low[1]), std::abs(high[1]))),
                           b);
  }
  std::sort(distances.begin(), distances.end());

  const std::size_t n = boxes.size();
  std::size_t kept = (n + 1) / 2;
  for (; kept < n; ++kept) {
    const double radius = distances[kept - 1].first, gap = distances[kept].first - radius;
    const bool few = n > 2 && n - kept <= 1 + n / 20;
    if (gap > std::max(3 * radius, few ? stray_gap : certain_gap))
      break;
  }
  std::vector<std::size_t> district(kept);
  Box all;
  for (std::size_t i = 0; i < kept; ++i) {
    district[i] = distances[i].second;
    all.add(offset(boxes[district[i]].low));
    all.add(offset(boxes[district[i]].high));
  }
  return {district, {middle[0] + (all.low[0] + all.high[0]) / 2, middle[1] + (all.low[1] + all.high[1]) / 2}};
}

std::pair<Projection, MapPoint> find_projection(const std::filesystem::path &file, const Features &features,
                                                const Projection &assumed) {
  std::vector<Box> boxes;
  std::vector<double> sizes;
  bool has_points = false;
  for (const Feature &feature : features.all)
    if (const std::optional<Box> box = place_of(feature)) {
      boxes.push_back(*box);
      has_points = has_points || feature.point;
      if (box->low != box->high)
        sizes.push_back(std::max(box->size()[0], box->size()[1]));
    }
  if (sizes.empty() && !has_points)
    refuse(file, "the file holds no polygons",
           boxes.empty() && !features.all.empty() ? " (feature 1: " + features.all[0].fault + ")" : "",
           ". Give the outlines of the buildings, or points with a field 'footprint_area'.");

  const MapPoint middle = middle_of(boxes);
  // Points have no size, but their distances tell degrees from metres as well.
  if (sizes.empty())
    for (const Box &box : boxes)
      if (box.low != middle)
        sizes.push_back(std::hypot(box.low[0] - middle[0], box.low[1] - middle[1]) / 20);
  const bool claims_degrees =
      features.implies_degrees || (features.stated.empty() ? assumed : features.stated).in_degrees();
  const bool small = sizes.empty() ? claims_degrees && std::hypot(middle[0], middle[1]) < 400
                                   : median(sizes) < max_size_in_degrees;

  // GeoJSON is often written in map coordinates without a word about it.
  const bool unstated =
      features.stated.empty() || (features.degrees_by_default && features.stated.in_degrees() && !small);
  Projection projection = unstated ? assumed : features.stated;
  if (unstated && small && features.implies_degrees && !projection.in_degrees())
    projection = Projection::longitude_latitude();
  if (small && !in_degree_range(middle) && in_degree_range({middle[1], middle[0]}))
    refuse(file, "coordinates such as ", describe(middle),
           " seem to have the latitude first. Export them with the longitude first.");
  check_degrees(file, projection, small, small && in_degree_range(middle));
  return {projection, middle};
}

void scale_features(std::vector<Feature> &features, const double factor) {
  const auto scale = [factor](MapPoint &point) { point = {factor * point[0], factor * point[1]}; };
  for (Feature &feature : features) {
    for_corners(feature.shape, scale);
    if (feature.point)
      scale(*feature.point);
  }
}

bool square_points(std::vector<Feature> &features, const Projection &projection, const MapPoint &middle,
                   const double length_unit) {
  std::vector<Feature *> owners;
  std::vector<Shape> squares;
  for (Feature &feature : features)
    if (feature.point && place_of(feature)) {
      owners.push_back(&feature);
      squares.push_back({{{*feature.point}, {}}});
    }
  if (owners.empty())
    return false;
  const Projection metric = choose_projection({}, projection, middle);
  transform_shapes(squares, projection, metric);
  bool lacks_unit = false;
  for (std::size_t k = 0; k < owners.size(); ++k) {
    const Feature::Value &area = (*owners[k])[Role::area];
    lacks_unit = lacks_unit || (area.unit.empty() && split_measure(area.text).unit.empty());
    const double half =
        std::sqrt(measure(area, Dimension::area, length_unit * length_unit).value_or(NAN)) / 2;
    const auto [x, y] = squares[k][0].outer[0];
    squares[k][0].outer = {
        {x - half, y - half}, {x + half, y - half}, {x + half, y + half}, {x - half, y + half}};
  }
  transform_shapes(squares, metric, projection);
  for (std::size_t k = 0; k < owners.size(); ++k)
    if (is_finite(squares[k]))
      owners[k]->shape = std::move(squares[k]);
    else
      owners[k]->fault =
          concat("the point has no square of the area ", excerpt((*owners[k])[Role::area].text));
  return lacks_unit;
}

} // namespace jiban::geo
