#include "algorithms/step_classes.h"

#include "algorithms/chebyshev.h"

#include <map>
#include <utility>

namespace jiban {

namespace {

/// Single precision serves up to here.
constexpr unsigned int highest_degree = 24;

/// Each class has this much room for the error in the eigenvalue of the next.
constexpr double reserve = 1.05;

/// The lower end of the interval up to 1 on which Chebyshev's iteration of this degree halves the residual.
double lowest_end(const unsigned int degree) {
  const double shift = std::cosh(std::acosh(2.) / degree);
  return (shift - 1) / (shift + 1);
}

/// Chebyshev's iteration as a recurrence of three terms, with each iterate scaled to keep a constant. The
/// result is the last scale.
double normalize_iteration(const unsigned int degree, const double highest,
                           std::vector<LocalPolynomial::Step> &steps) {
  const auto iteration = ChebyshevPolynomial::steps_for(highest * lowest_end(degree), highest, degree);
  double scale = iteration[0].gain, before = 0;
  for (unsigned int k = 1; k < degree; ++k) {
    const double keep = iteration[k].keep, gain = iteration[k].gain,
                 next = scale + keep * (scale - before) + gain;
    steps.push_back({float(-keep * before / next), float(gain / next), float(gain * scale / next)});
    before = std::exchange(scale, next);
  }
  return scale;
}

} // namespace

double LocalPolynomial::reach(const unsigned int degree) {
  std::vector<Step> unused;
  return normalize_iteration(degree, 1, unused) / 1.5;
}

LocalPolynomial::LocalPolynomial(const unsigned int degree, const double limit) {
  assert(degree >= 2 && limit > 0);
  normalize_iteration(degree, limit * reach(degree), steps);
}

std::vector<StepClass> plan_step_classes(const double limit, const double highest,
                                         const std::function<double(double)> &cost) {
  std::vector<double> reaches(highest_degree + 1);
  for (unsigned int degree = 2; degree <= highest_degree; ++degree)
    reaches[degree] = LocalPolynomial::reach(degree) / reserve;

  // Limits that differ by under a per cent share their best degree and its cost.
  std::map<long, std::pair<double, unsigned int>> known;
  const std::function<std::pair<double, unsigned int>(double)> best = [&](const double from) {
    if (from >= highest)
      return std::pair(0., 1U);
    const auto [entry, is_new] = known.try_emplace(std::lround(100 * std::log(from)), HUGE_VAL, 0);
    const double of_product = is_new ? cost(from) : 0;
    for (unsigned int degree = 2; is_new && degree <= highest_degree; ++degree)
      entry->second = std::min(
          entry->second, {(degree - 1) * of_product + degree * best(from * reaches[degree]).first, degree});
    return entry->second;
  };
  std::vector<StepClass> classes;
  for (double from = limit; from < highest; from *= reaches[classes.back().degree])
    classes.push_back({from, best(from).second});
  return classes;
}

} // namespace jiban
