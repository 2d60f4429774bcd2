#include "geo/features.h"

#include <cpl_conv.h>
#include <cpl_quad_tree.h>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <map>

namespace jiban::geo {
namespace {

constexpr double min_area = 1;

// A repair takes time and memory for each crossing, and corners in random order make millions.
constexpr std::size_t max_crossings = 10'000;

// Only to rank a building without a height among those that it overlaps.
constexpr double usual_storey_height = 3;

// Overlaps in m2. Below the first they are rounding; below the second, walls drawn a little apart.
constexpr double ignored_overlap = 1e-4;
constexpr double unreported_overlap = 0.25;

// What is left of a building that was drawn twice is thinner than this.
constexpr double min_remnant_width = 0.25;

void adopt_shape(Footprint &footprint, Shape shape) {
  orient(shape);
  footprint.area = std::max(area(shape), 0.0);
  footprint.centroid = centroid(shape);
  footprint.shape = std::move(shape);
}

/// Takes from a footprint what the others cover.
void yield_to(Footprint &footprint, const std::vector<const Footprint *> &others) {
  Shape rest = footprint.shape;
  const Footprint *main = nullptr;
  double largest = 0;
  for (const Footprint *other : others) {
    std::optional<Shape> smaller = difference(rest, other->shape);
    if (!smaller)
      return mark(footprint, Status::dropped,
                  "its overlap with " + excerpt(other->id) + " cannot be resolved");
    const double lost = area(rest) - area(*smaller);
    if (lost > 0.999 * std::max(footprint.area, other->area))
      return mark(footprint, Status::dropped, "duplicate of " + excerpt(other->id));
    if (lost > ignored_overlap)
      rest = std::move(*smaller);
    if (lost > std::max(largest, ignored_overlap)) {
      largest = lost;
      main = other;
    }
  }
  if (main == nullptr)
    return;
  if (footprint.area - area(rest) > std::min(unreported_overlap, 0.01 * footprint.area)) {
    rest.erase(std::remove_if(rest.begin(), rest.end(),
                              [](const Polygon &part) { return mean_width(part) < min_remnant_width; }),
               rest.end());
    if (area(rest) < min_area)
      return mark(footprint, Status::dropped, "overlap: covered by " + excerpt(main->id));
    mark(footprint, Status::repaired,
         concat("overlap with ", excerpt(main->id), ": ", std::fixed, std::setprecision(2),
                footprint.area - area(rest), " m2 removed"));
  }
  adopt_shape(footprint, std::move(rest));
}

} // namespace

void mark(Footprint &footprint, Status status, const std::string &reason) {
  footprint.status = std::max(footprint.status, status);
  footprint.reason += (footprint.reason.empty() ? "" : "; ") + reason;
}

void check_shape(Footprint &footprint, const Feature &feature, Shape shape, const MapPoint &size) {
  if (shape.empty())
    return mark(footprint, Status::dropped, feature.fault);
  if (!is_finite(shape))
    return mark(footprint, Status::dropped, "outside the model, and beyond the reach of its projection");
  const std::string fault = invalidity(shape);
  if (!fault.empty() && crosses_itself_over(shape, max_crossings))
    return mark(footprint, Status::dropped,
                concat("the outline crosses itself more than the limit of ", max_crossings, " times"));
  adopt_shape(footprint, fault.empty() ? std::move(shape) : made_valid(shape));
  if (footprint.area < min_area)
    return mark(
        footprint, Status::dropped,
        concat("the area of ", std::setprecision(2), footprint.area, " m2 is below ", min_area, " m2"));
  if (!fault.empty() && !feature.is_solid)
    mark(footprint, Status::repaired, "invalid outline (" + fault + ")");
  if (feature.point)
    mark(footprint, Status::repaired, "a point, for which a square of its area is assumed");

  constexpr double rounding = 1e-6;
  const Box box = box_of(footprint.shape);
  if (box.high[0] <= 0 || box.high[1] <= 0 || box.low[0] >= size[0] || box.low[1] >= size[1])
    mark(footprint, Status::dropped, "outside the model");
  else if (std::max({-box.low[0], -box.low[1], box.high[0] - size[0], box.high[1] - size[1]}) > rounding)
    mark(footprint, Status::dropped, "partly outside the model");
}

void remove_overlaps(std::vector<Footprint> &footprints, const std::vector<Feature> &features) {
  std::vector<Footprint *> order;
  Box all;
  for (Footprint &footprint : footprints)
    if (footprint.status != Status::dropped) {
      order.push_back(&footprint);
      all.add(footprint.shape);
    }
  if (order.empty())
    return;
  const auto point_of = [&](const Footprint *footprint) {
    return features[footprint - footprints.data()].point;
  };
  const auto tallness = [&](const Footprint *footprint) {
    return std::pair(!point_of(footprint),
                     footprint->height.value_or(usual_storey_height * footprint->storeys.value_or(0)));
  };
  std::stable_sort(order.begin(), order.end(),
                   [&](const Footprint *a, const Footprint *b) { return tallness(a) > tallness(b); });

  // The tree holds only what is kept, so a heap of duplicates costs no more than a row of houses.
  const auto rectangle = [](const Box &box, double inset) {
    return CPLRectObj{box.low[0] + inset, box.low[1] + inset, box.high[0] - inset, box.high[1] - inset};
  };
  const CPLRectObj bounds = rectangle(all, -1);
  const std::unique_ptr<CPLQuadTree, void (*)(CPLQuadTree *)> tree(CPLQuadTreeCreate(&bounds, nullptr),
                                                                   CPLQuadTreeDestroy);
  CPLQuadTreeSetMaxDepth(tree.get(), 14);
  std::map<MapPoint, const Footprint *> points;
  for (Footprint *footprint : order) {
    const std::optional<MapPoint> point = point_of(footprint);
    if (point && points.try_emplace(*point, footprint).first->second != footprint) {
      mark(*footprint, Status::dropped, "duplicate of " + excerpt(points[*point]->id));
      continue;
    }
    const CPLRectObj box = rectangle(box_of(footprint->shape), 1e-7);
    int count = 0;
    void **const found = CPLQuadTreeSearch(tree.get(), &box, &count);
    std::vector<const Footprint *> others(count);
    std::transform(found, found + count, others.begin(), [](void *p) { return static_cast<Footprint *>(p); });
    CPLFree(found);
    std::sort(others.begin(), others.end());
    yield_to(*footprint, others);
    if (footprint->status != Status::dropped && !point)
      CPLQuadTreeInsertWithBounds(tree.get(), footprint, &box);
  }
}

} // namespace jiban::geo
