#include "mesh/stratigraphy.h"

#include "mesh/cell_counts.h"

#include <iomanip>

namespace jiban {

namespace {

/// A layer ends where it is thinner than this share of its cell size and of its greatest thickness.
constexpr double sliver_share = 0.1;

/// Beyond this slope, cells that follow a surface are badly sheared.
constexpr double cliff_slope = 2;

constexpr double most_samples = 2e7, most_samples_per_axis = 2048;

} // namespace

template <typename Visit>
void Stratigraphy::for_each_sample(const Visit &visit) const {
  for (unsigned int j = 0; j <= intervals[1]; ++j)
    for (unsigned int i = 0; i <= intervals[0]; ++i)
      visit(i, j, relief.size[0] * i / intervals[0], relief.size[1] * j / intervals[1]);
}

Stratigraphy::Stratigraphy(Relief given, Warnings &warnings)
    : relief(std::move(given)), layers(relief.layers), thinnest(layers.size()) {
  if (relief.margin.thickness > 0)
    layers.push_back(relief.margin);
  extents.resize(layers.size());
  running_counts.resize(layers.size());

  double finest = HUGE_VAL;
  for (const Relief::Layer &layer : relief.layers)
    finest = std::min(finest, layer.cell_size);
  const double most = std::min(most_samples_per_axis, std::sqrt(most_samples / relief.layers.size()));
  for (unsigned int axis = 0; axis < 2; ++axis)
    intervals[axis] = static_cast<unsigned int>(
        std::min(most, pieces(relief.size[axis], std::min(std::max(relief.detail / 2, finest / 2), finest))));

  find_base(warnings);
  if (relief.periodic)
    check_opposite_sides();
  survey(warnings);
}

std::string Stratigraphy::map_place(const double x, const double y) const {
  return concat(std::fixed, std::setprecision(1), "east ", relief.origin[0] + x, ", north ",
                relief.origin[1] + y);
}

std::vector<double> Relief::interfaces(double x, double y) const {
  x = std::clamp(x, 0., size[0]);
  y = std::clamp(y, 0., size[1]);
  std::vector<double> z;
  z.reserve(layers.size() + 2);
  z.push_back(terrain ? terrain(x, y) : 0);
  for (auto layer = layers.begin(); layer + 1 != layers.end(); ++layer)
    z.push_back(std::min(z.back(), layer->underside           ? layer->underside(x, y)
                                   : layer->varying_thickness ? z.back() - layer->varying_thickness(x, y)
                                                              : z.back() - layer->thickness));
  return z;
}

std::vector<double> Stratigraphy::interfaces(const double x, const double y) const {
  const auto wrapped = [&](const double value, const unsigned int axis) {
    return relief.periodic && value == relief.size[axis] ? 0 : value;
  };
  std::vector<double> z = relief.interfaces(wrapped(x, 0), wrapped(y, 1));
  z.push_back(margin_top);
  const std::size_t last = relief.layers.size() - 1;
  for (std::size_t l = 0; l < last; ++l)
    z[l + 1] = z[l] - z[l + 1] < thinnest[l]            ? z[l]
               : z[l + 1] - margin_top < thinnest[last] ? margin_top
                                                        : z[l + 1];
  // A layer that has reached the base leaves no room for the next.
  for (std::size_t l = 0; l < last; ++l)
    z[l + 1] = std::min(z[l], z[l + 1]);
  if (relief.margin.thickness > 0)
    z.push_back(base);
  return z;
}

void Stratigraphy::find_base(Warnings &warnings) {
  double lowest = HUGE_VAL;
  summit = -HUGE_VAL;
  double valley = HUGE_VAL, highest_underside = -HUGE_VAL;
  std::array<double, 2> valley_place{};
  std::vector<double> thickest(relief.layers.size());
  for_each_sample([&](unsigned int, unsigned int, const double x, const double y) {
    const std::vector<double> z = relief.interfaces(x, y);
    lowest = std::min(lowest, z.back());
    summit = std::max(summit, z[0]);
    highest_underside = std::max(highest_underside, z.back());
    if (z[0] < valley) {
      valley = z[0];
      valley_place = {x, y};
    }
    for (std::size_t l = 0; l + 1 < z.size(); ++l)
      thickest[l] = std::max(thickest[l], z[l] - z[l + 1]);
  });

  const double deepest_layer = *std::max_element(thickest.begin(), thickest.end());
  if (deepest_layer < 1e-6)
    throw InputError(
        concat("Ground/Profile: every layer's bottom lies above the ground surface, which is at ", valley,
               " to ", summit, " m. Give elevations there, not depths or thicknesses."));
  margin_top = lowest;
  base = lowest - relief.margin.thickness;
  if (const double room = std::min(relief.layers.back().cell_size, deepest_layer) / 2;
      valley - lowest < room / 4) {
    margin_top = valley - room;
    if (relief.margin.thickness > 0) {
      margin_top = std::max(margin_top, (lowest + base) / 2);
    } else {
      base = margin_top;
      warnings.push_back(concat("The layers have no depth at ", map_place(valley_place[0], valley_place[1]),
                                ", so the base is lowered into the half-space, to ", base, " m."));
    }
  }
  thickest.back() = highest_underside - margin_top;
  // The last layer is compared with the others: a gap of a few millimetres is no layer.
  for (std::size_t l = 0; l < thinnest.size(); ++l)
    thinnest[l] = std::max(1e-4, sliver_share * std::min(relief.layers[l].cell_size, thickest[l]));
  double finest = deepest_layer;
  for (const Relief::Layer &layer : relief.layers)
    finest = std::min(finest, layer.cell_size);
  thinnest.back() = sliver_share * std::min(finest, valley - margin_top);
}

void Stratigraphy::check_opposite_sides() const {
  for_each_sample([&](const unsigned int i, const unsigned int j, const double x, const double y) {
    if (i < intervals[0] && j < intervals[1])
      return;
    const auto here = relief.interfaces(x, y),
               there = relief.interfaces(i == intervals[0] ? 0 : x, j == intervals[1] ? 0 : y);
    for (std::size_t l = 0; l < here.size(); ++l)
      if (std::abs(here[l] - there[l]) > thinnest.back())
        throw InputError(concat("Ground/Sides: periodic sides need equal ground on opposite sides, but at ",
                                map_place(x, y), " an elevation is ", here[l], " m against ", there[l],
                                " m. Use free field."));
  });
}

void Stratigraphy::survey(Warnings &warnings) {
  const std::size_t stride = intervals[0] + 2, n_samples = std::size_t(intervals[0] + 1) * (intervals[1] + 1);
  for (auto &counts : running_counts)
    counts.resize(stride * (intervals[1] + 2));

  const auto share = [&](const unsigned int k, const unsigned int axis) {
    return (k % intervals[axis] == 0 ? 0.5 : 1) / intervals[axis];
  };
  std::vector<std::vector<double>> row(intervals[0] + 1);
  double steepest = 0;
  std::array<double, 2> cliff{};
  for_each_sample([&](const unsigned int i, const unsigned int j, const double x, const double y) {
    const std::vector<double> z = interfaces(x, y), raw = relief.interfaces(x, y);
    for (std::size_t l = 0; l < extents.size(); ++l) {
      extents[l].greatest_thickness = std::max(extents[l].greatest_thickness, z[l] - z[l + 1]);
      extents[l].mean_thickness += (z[l] - z[l + 1]) * share(i, 0) * share(j, 1);
      unsigned int *count = &running_counts[l][j * stride + i];
      count[stride + 1] = (z[l] > z[l + 1] ? 1 : 0) + count[stride] + count[1] - count[0];

      const auto slope = [&](const std::vector<double> &other, const unsigned int axis) {
        return relief.size[axis] == 0 ? 0 : (raw[l] - other[l]) * intervals[axis] / relief.size[axis];
      };
      if (i > 0 && j > 0 && l < raw.size())
        if (const double rise = std::hypot(slope(row[i - 1], 0), slope(row[i], 1)); rise > steepest) {
          steepest = rise;
          cliff = {x, y};
        }
    }
    row[i] = raw;
  });
  for (auto &counts : running_counts)
    if (counts.back() == n_samples)
      counts = std::vector<unsigned int>();
  if (steepest > cliff_slope)
    warnings.push_back(concat("There is a cliff of ", std::lround(std::atan(steepest) * 180 / M_PI),
                              " degrees in the terrain or an interface at ", map_place(cliff[0], cliff[1]),
                              ". The mesh spreads it over the width of a cell. Check the raster there."));
}

double Stratigraphy::finest_cell_size() const {
  double finest = HUGE_VAL;
  for (std::size_t l = 0; l < extents.size(); ++l)
    if (extents[l].greatest_thickness > 0)
      finest = std::min(finest, layers[l].cell_size);
  return finest;
}

bool Stratigraphy::occurs_near(const unsigned int layer, const std::array<double, 2> &place,
                               const std::array<double, 2> &reach) const {
  const std::vector<unsigned int> &counts = running_counts[layer];
  if (counts.empty())
    return true;
  std::array<std::size_t, 2> first{}, end{};
  for (unsigned int axis = 0; axis < 2; ++axis) {
    const double n = intervals[axis], scale = relief.size[axis] == 0 ? 0 : n / relief.size[axis];
    first[axis] =
        static_cast<std::size_t>(std::clamp(std::floor((place[axis] - reach[axis]) * scale), 0., n));
    end[axis] =
        static_cast<std::size_t>(std::clamp(std::ceil((place[axis] + reach[axis]) * scale), 0., n)) + 1;
  }
  const auto at = [&](const std::size_t i, const std::size_t j) {
    return counts[j * (intervals[0] + 2) + i];
  };
  return at(end[0], end[1]) + at(first[0], first[1]) != at(first[0], end[1]) + at(end[0], first[1]);
}

} // namespace jiban
