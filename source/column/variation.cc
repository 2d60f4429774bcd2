#include "column/variation.h"

#include <algorithm>
#include <map>
#include <random>
#include <utility>

namespace jiban {

namespace {

/// Toro's parameters for the site classes of the USGS.
struct SiteClass {
  double least_vs30, at_no_distance, distance, at_200_m, exponent;

  /// Of two layers, from the mean depth of their middles and the distance between those.
  double correlation(const double depth, const double apart) const {
    const double of_depth = at_200_m * std::pow(std::min(depth / 200, 1.), exponent);
    return (1 - of_depth) * at_no_distance * std::exp(-apart / distance) + of_depth;
  }
};

constexpr std::array<SiteClass, 4> site_classes{{{750, 0.95, 3.4, 0.42, 0.063},
                                                 {360, 0.97, 3.8, 1, 0.293},
                                                 {180, 0.99, 3.9, 0.98, 0.344},
                                                 {0, 0, 5, 0.5, 0.744}}};

double vs30(const Column &column) {
  double time = std::max(30 - column.cells.back().bottom, 0.) / column.half_space.vs;
  for (const Column::Cell &cell : column.cells)
    time += (std::min(cell.bottom, 30.) - std::min(cell.top, 30.)) / column.soils[cell.soil].layer.vs;
  return 30 / time;
}

/// By Box and Muller's formula, as std::normal_distribution differs between libraries.
double normal_deviate(std::mt19937 &generator) {
  const double first = (generator() + 0.5) / 0x1p32, second = generator() / 0x1p32;
  return std::sqrt(-2 * std::log(first)) * std::cos(2 * M_PI * second);
}

} // namespace

Column random_profile(Column column, const double sigma, const unsigned int seed, const unsigned int number) {
  const SiteClass &site =
      *std::find_if(site_classes.begin(), site_classes.end(),
                    [speed = vs30(column)](const SiteClass &own) { return speed >= own.least_vs30; });
  std::map<unsigned int, std::array<double, 2>> spans;
  for (const Column::Cell &cell : column.cells)
    spans.try_emplace(column.soils[cell.soil].layer.row, std::array{cell.top, 0.}).first->second[1] =
        cell.bottom;

  std::seed_seq sequence{seed, number};
  std::mt19937 generator(sequence);
  std::map<unsigned int, double> factors;
  double deviate = 0, above = 0;
  for (const auto &[row, span] : spans) {
    const double middle = (span[0] + span[1]) / 2,
                 correlation = factors.empty() ? 0 : site.correlation((above + middle) / 2, middle - above);
    deviate = correlation * deviate + std::sqrt(1 - correlation * correlation) * normal_deviate(generator);
    factors[row] = std::exp(sigma * deviate);
    above = middle;
  }
  // The bulk modulus, which in saturated soil is the water's, stays.
  for (Column::Soil &soil : column.soils)
    if (Layer &layer = soil.layer; factors.count(layer.row) > 0) {
      const double before = std::exchange(layer.vs, layer.vs * factors[layer.row]);
      layer.vp = std::sqrt(layer.vp * layer.vp + 4. / 3 * (layer.vs * layer.vs - before * before));
    }
  return column;
}

} // namespace jiban
