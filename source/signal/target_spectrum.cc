#include "signal/target_spectrum.h"

#include "signal/horizontal.h"
#include "tables/table.h"

#include <cmath>

namespace jiban {

namespace {

constexpr Quantity target_period{"period", Dimension::time, "periods|natural period|t|周期"},
    target_psa{"psa", Dimension::acceleration,
               "sa|spectral acceleration|pseudo spectral acceleration|pseudo "
               "acceleration|target|rotd50|acceleration|"
               "加速度応答スペクトル"};

constexpr unsigned int n_fitted_periods = 50;

} // namespace

TargetSpectrum::TargetSpectrum(const std::filesystem::path &file,
                               const std::optional<std::array<double, 2>> &periods) {
  const Table table = Table::of(file, {target_period, target_psa}, 10'000);
  table.require({{target_period}, {target_psa}});
  const Table::Field period = table.field(target_period), psa = table.field(target_psa);
  for (std::size_t row = 0; row < table.n_rows(); ++row) {
    const double seconds = table.number(row, period), value = table.number(row, psa);
    if (!(seconds == 0 || (seconds >= 1e-3 && seconds <= 100)))
      table.refuse(row, period, seconds, " is not 0 or a period from 0.001 to 100 s.");
    if (!(value > 0 && value < 300))
      table.refuse(row, psa, value,
                   " m/s2 is no likely acceleration. State the unit in the heading, as in psa (g).");
    if (seconds > 0 && rows.emplace(seconds, value).first->second != value)
      table.refuse(row, period, "the period ", seconds, " appears twice, with different values. Remove one.");
  }
  if (rows.empty())
    refuse_at(file, "the table has no positive period. Give a row for each.");
  const double first = rows.begin()->first, last = rows.rbegin()->first;
  range = periods.value_or(std::array{first, last});
  if (range[0] > range[1])
    throw InputError("Input motion/Target periods: the shorter period comes first. Swap the two.");
  if (range[0] < first || range[1] > last)
    refuse_at(file, "the target spectrum reaches from ", first, " to ", last,
              " s, and does not cover Input "
              "motion/Target periods of ",
              range[0], " to ", range[1], " s. Extend the table, or narrow the range.");
}

double TargetSpectrum::at(const double period) const {
  const auto high = rows.lower_bound(period * (1 - 1e-9));
  if (high != rows.end() && high->first <= period * (1 + 1e-9))
    return high->second;
  if (high == rows.end() || high == rows.begin())
    return NAN;
  const auto [before, value] = *std::prev(high);
  return value * std::pow(high->second / value, std::log(period / before) / std::log(high->first / before));
}

double TargetSpectrum::scale_for(const InputMotion &motion) const {
  std::vector<double> periods;
  for (unsigned int k = 0; k < n_fitted_periods; ++k)
    periods.push_back(range[0] * std::pow(range[1] / range[0], k / (n_fitted_periods - 1.)));
  // An oscillator may reach its peak after the record's end.
  const double length = motion.duration() + range[1],
               step = std::max(std::min(range[0] / 10, 0.005), length / 1e6);
  const Samples samples = motion.sample(step, static_cast<std::size_t>(length / step));
  const std::vector<double> spectrum = horizontal_spectrum(component_of(samples, 0), component_of(samples, 1),
                                                           only_direction(samples), step, periods);
  double sum = 0;
  for (std::size_t k = 0; k < periods.size(); ++k)
    sum += std::log(at(periods[k]) / spectrum[k]);
  if (!std::isfinite(sum))
    throw InputError("Input motion/Target spectrum: there is no horizontal motion to scale to it.");
  return std::exp(sum / periods.size());
}

} // namespace jiban
