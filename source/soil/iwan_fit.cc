#include "soil/iwan_fit.h"

#include "soil/iwan_point.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace jiban {

namespace {

using Element = IwanSoil::Element;
using Elements = std::vector<Element>;

constexpr double smallest_strain = 1e-7, largest_strain = 0.1;
constexpr unsigned int n_samples = 1200;

/// A straight piece of a backbone, whose stress is in units of G0.
struct Piece {
  double start, width, rise;
  double slope() const { return rise / width; }
};

/// The backbone as a polygon. Springs that slip can only soften, so chords bridge any part that stiffens.
std::vector<Piece> concave_polygon(const ModulusCurve &curve) {
  const double ratio = std::pow(largest_strain / smallest_strain, 1. / n_samples);
  std::vector<Piece> pieces;
  double high = smallest_strain, stress = high * curve(high);
  for (unsigned int i = 0; i < n_samples; ++i) {
    const double low = std::exchange(high, high * ratio), before = std::exchange(stress, high * curve(high));
    Piece piece{low, high - low, stress - before};
    for (; !pieces.empty() && pieces.back().slope() < piece.slope(); pieces.pop_back())
      piece = {pieces.back().start, pieces.back().width + piece.width, pieces.back().rise + piece.rise};
    pieces.push_back(piece);
  }
  return pieces;
}

/// One element per corner of the polygon: the drop of its slope there.
Elements sample_elements(const ModulusCurve &curve, const std::optional<double> strength) {
  constexpr double round_off = 1e-10;
  Elements elements;
  double slope = 1;
  for (const Piece &piece : concave_polygon(curve)) {
    const double next = std::max(piece.slope(), 0.);
    if (next > slope - round_off)
      continue;
    // The first element stands for all below the samples, and yields where it gives their stress.
    const double share =
        elements.empty() ? std::clamp((curve(piece.start) - next) / (1 - next), 1e-3, 1.) : 1;
    elements.push_back({slope - next, piece.start * share});
    slope = next;
  }
  if (strength && slope > 0)
    elements.push_back(
        {slope, largest_strain + std::max(*strength - largest_strain * curve(largest_strain), 0.) / slope});
  return elements;
}

/// Replaces many elements by the two of their Gauss rule. Four moments agree, so beyond the last of
/// them the stress and the energy of a loop are exact.
void append_gauss_pair(const Elements &bin, Elements &result) {
  const auto moment = [&](const double centre, const int order) {
    double sum = 0;
    for (const Element &element : bin) {
      double term = element.modulus;
      for (int k = 0; k < order; ++k)
        term *= element.yield_strain - centre;
      sum += term;
    }
    return sum;
  };
  if (bin.size() <= 2) {
    result.insert(result.end(), bin.begin(), bin.end());
    return;
  }
  const double modulus = moment(0, 0), mean = moment(0, 1) / modulus, variance = moment(mean, 2) / modulus;
  const double shift = moment(mean, 3) / moment(mean, 2) / 2, spread = std::sqrt(shift * shift + variance);
  result.push_back({modulus * (spread + shift) / (2 * spread), mean + shift - spread});
  result.push_back({modulus * (spread - shift) / (2 * spread), mean + shift + spread});
}

} // namespace

std::vector<Elements> fit_iwan_elements(const ModulusCurve &curve, const IwanResolution &resolution,
                                        const std::optional<double> strength) {
  const Elements samples = sample_elements(curve, strength);

  // A polygon's relative error grows with the curvature over the stress, times the square of the
  // spacing. Bins with equal sums of its root therefore have equal errors.
  std::vector<double> needs;
  needs.reserve(samples.size());
  for (const Element &element : samples)
    needs.push_back(std::sqrt(element.modulus / curve(element.yield_strain)));
  const double total = std::accumulate(needs.begin(), needs.end(), 0.);

  // Each set has its bins moved by another share of their width.
  constexpr std::array<double, 4> shifts = {0, -0.5, 0.25, -0.25};
  const unsigned int n_bins = resolution.n_elements / 2;
  std::vector<Elements> sets(resolution.n_sets);
  for (unsigned int set = 0; set < sets.size(); ++set) {
    std::vector<Elements> bins(n_bins);
    double sum = 0;
    for (const Element &element : samples) {
      bins[static_cast<unsigned int>(std::clamp(n_bins * sum / total - shifts.at(set), 0., n_bins - 1.))]
          .push_back(element);
      sum += needs[&element - samples.data()];
    }
    for (const Elements &bin : bins)
      append_gauss_pair(bin, sets[set]);
  }
  return sets;
}

std::vector<IwanSoil::Reduction> fit_reductions(const ModulusCurve &curve, const DampingCurve &loop_damping) {
  // Masing's damping is (4 W / (stress strain) - 2) / pi, with the area W under the backbone by Simpson's
  // rule.
  std::vector<double> factors;
  double strain = ReductionRanges::smallest, stress = strain * curve(strain),
         area = (M_PI * masing_damping(curve, strain) + 2) / 4 * stress * strain;
  for (unsigned int k = 0; k <= ReductionRanges::count; ++k) {
    const double low = std::exchange(strain, ReductionRanges::start(k)), middle = (low + strain) / 2,
                 before = std::exchange(stress, strain * curve(strain));
    area += (before + 4 * middle * curve(middle) + stress) / 6 * (strain - low);
    const double wanted = loop_damping(strain), masing = (4 * area / (stress * strain) - 2) / M_PI;
    factors.push_back(wanted > 0 ? wanted / std::max(wanted, masing) : 0);
  }
  std::vector<IwanSoil::Reduction> reductions;
  for (unsigned int k = 0; k < ReductionRanges::count; ++k) {
    const double low = ReductionRanges::start(k), high = ReductionRanges::start(k + 1);
    const double rise = (factors[k + 1] - factors[k]) / (high - low);
    reductions.push_back({factors[k] - rise * low, rise});
  }
  return reductions;
}

} // namespace jiban
