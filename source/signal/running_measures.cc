#include "signal/running_measures.h"

#include <jiban/base/error.h>
#include <jiban/base/text.h>
#include <jiban/signal/record.h>

namespace jiban {
namespace {

using namespace running;

// The filters of a large map do not fit in the cache, so they are visited once for this many steps. A batch
// also holds the sample at its start.
constexpr std::size_t batch_steps = 16, batch_size = 3 * (batch_steps + 1);

// In m/s2. Numerical forerunners of a wave are far smaller, and would slow the filters with subnormal
// numbers.
constexpr double least_acceleration = 1e-12;

enum Total { squared_pga, squared_pgv, vertical_pga, energy, last_square, n_totals };
enum MapIndex { pga, pgv, pga_vertical, arias, si, jma_scale, first_rotd50 };

std::vector<RunningMeasures::Map> empty_maps(const std::vector<double> &periods) {
  std::vector<RunningMeasures::Map> maps{{"pga", "m/s2", "Peak horizontal acceleration", {}},
                                         {"pgv", "m/s", "Peak horizontal velocity", {}},
                                         {"pga_vertical", "m/s2", "Peak vertical acceleration", {}},
                                         {"arias", "m/s", "Arias intensity, sum of both horizontals", {}},
                                         {"si", "m/s", "SI value", {}},
                                         {"jma_intensity", "", "JMA instrumental intensity", {}}};
  for (const double period : periods)
    maps.push_back(
        {concat("rotd50_", period, "s"), "m/s2", concat("RotD50 at ", period, " s, 5 % damping"), {}});
  return maps;
}

double checked_map_step(const double step, const std::vector<double> &periods) {
  const auto is_positive = [](const double value) { return value > 0 && std::isfinite(value); };
  if (!is_positive(step) || !std::all_of(periods.begin(), periods.end(), is_positive))
    throw InputError("The time step or a period of the maps is not a positive number. Give seconds.");
  return step;
}

} // namespace

RunningMeasures::RunningMeasures(const std::size_t n_points, const double step,
                                 const std::vector<double> &periods)
    : step(checked_map_step(step, periods)), periods(periods), spectra(step, periods), jma(step),
      n_points(n_points), n_blocks((n_points + n_lanes - 1) / n_lanes), totals(n_blocks * n_totals),
      batch(n_blocks * batch_size), filters(n_blocks * filters_size()),
      history(n_blocks * jma.history_size()) {}

std::size_t RunningMeasures::bytes_per_point(const double step, const std::vector<double> &periods) {
  const RunningMeasures empty(0, step, periods);
  return n_totals * sizeof(double) + (batch_size + empty.filters_size()) * sizeof(float) +
         empty.jma.history_size() * sizeof(std::uint16_t);
}

std::vector<std::string> RunningMeasures::names(const std::vector<double> &periods) {
  std::vector<std::string> result;
  for (const Map &map : empty_maps(periods))
    result.push_back(map.name);
  return result;
}

void RunningMeasures::add(const double *acceleration, const double *velocity) {
  const std::size_t row = n_samples == 0 ? 0 : (n_samples - 1) % batch_steps + 1;
  const double weight = n_samples == 0 ? 0 : step / 2;
  for (std::size_t block = 0; block < n_blocks; ++block) {
    Doubles *total = &totals[block * n_totals];
    Floats *sample = &batch[block * batch_size + 3 * row];
    const double *a = acceleration + 3 * n_lanes * block, *v = velocity + 3 * n_lanes * block;
    const std::size_t n_used = std::min(n_lanes, n_points - block * n_lanes);
#pragma omp simd
    for (std::size_t p = 0; p < n_used; ++p) {
      const double square = a[3 * p] * a[3 * p] + a[3 * p + 1] * a[3 * p + 1];
      total[squared_pga][p] = larger(square, total[squared_pga][p]);
      total[squared_pgv][p] =
          larger(v[3 * p] * v[3 * p] + v[3 * p + 1] * v[3 * p + 1], total[squared_pgv][p]);
      total[vertical_pga][p] = larger(std::abs(a[3 * p + 2]), total[vertical_pga][p]);
      total[energy][p] += weight * (total[last_square][p] + square);
      total[last_square][p] = square;
      for (std::size_t c = 0; c < 3; ++c)
        sample[c][p] = std::abs(a[3 * p + c]) < least_acceleration ? 0 : a[3 * p + c];
    }
  }
  ++n_samples;
  if (row < batch_steps || n_blocks == 0)
    return;

  // The last sample starts the next batch, and the JMA filter takes it then.
  JmaFilter::Span span = jma.span(n_samples - 1 - batch_steps, batch_steps, false);
  for (std::size_t block = 0; block < n_blocks; ++block) {
    Floats *samples = &batch[block * batch_size], *state = &filters[block * filters_size()];
    spectra.advance(samples, batch_steps, state);
    jma.advance(span, samples, state + spectra.state_size(), &history[block * jma.history_size()]);
    std::copy_n(samples + 3 * batch_steps, 3, samples);
  }
}

std::vector<RunningMeasures::Map> RunningMeasures::maps() const {
  std::vector<Map> result = empty_maps(periods);
  for (Map &map : result)
    map.values.resize(n_points);

  // Copies of each block's state take the unfinished batch. Before the first sample, that is one of zeros.
  const std::size_t last = std::max<std::size_t>(n_samples, 1) - 1, n_steps = last % batch_steps;
  JmaFilter::Span span = jma.span(last - n_steps, n_steps + 1, true);
  std::vector<Floats> state(filters_size());
  std::vector<Shorts> ring(jma.history_size());
  Floats *jma_state = &state[spectra.state_size()];
  for (std::size_t point = 0; point < n_points; ++point) {
    const std::size_t block = point / n_lanes, lane = point % n_lanes;
    if (lane == 0) {
      std::copy_n(&filters[block * state.size()], state.size(), state.begin());
      std::copy_n(&history[block * ring.size()], ring.size(), ring.begin());
      spectra.advance(&batch[block * batch_size], n_steps, state.data());
      jma.advance(span, &batch[block * batch_size], jma_state, ring.data());
    }
    const Doubles *total = &totals[block * n_totals];
    result[pga].values[point] = std::sqrt(total[squared_pga][lane]);
    result[pgv].values[point] = std::sqrt(total[squared_pgv][lane]);
    result[pga_vertical].values[point] = total[vertical_pga][lane];
    result[arias].values[point] = M_PI / (2 * standard_gravity) * total[energy][lane];
    result[si].values[point] = spectra.spectrum_intensity(state.data(), lane);
    result[jma_scale].values[point] = jma.intensity(jma_state, lane);
    for (std::size_t k = 0; k < periods.size(); ++k)
      result[first_rotd50 + k].values[point] = spectra.rotd50(state.data(), lane, k);
  }
  return result;
}

} // namespace jiban
