#include "study/decay.h"

namespace jiban {

namespace {

/// Shares of the peak. Below the first, the motion has died away. An end above the second spoils the results.
constexpr double felt_share = 0.02, strong_share = 0.1;

/// A receiver that moves less than this share of the strongest one is measured against that.
constexpr double faintest_receiver = 0.01;

constexpr std::size_t shortest_window = 20;

Probes probes_at_receivers(const Site &site, const Space &space) {
  std::vector<dealii::Point<3>> points;
  for (const PlacedReceiver &placed : place_receivers(site, space))
    points.push_back(placed.position);
  return {space, points};
}

double largest_entry(const Vector<double> &field) {
  double largest = 0;
  const double *values = field.begin();
#pragma omp simd reduction(max : largest)
  for (std::size_t i = 0; i < field.locally_owned_size(); ++i)
    largest = std::max(largest, std::abs(values[i]));
  return largest;
}

} // namespace

Decay::Decay(const Site &site, Summary &summary)
    : site(site), communicator(summary.space.communicator()), shaking(summary.shaking),
      receivers(probes_at_receivers(site, summary.space)),
      window(std::max<std::size_t>(std::lround(0.5 / (site.lowest_frequency * site.time_step)),
                                   shortest_window)) {
  shaking.peaks.resize(2 + site.receivers.size());
}

void Decay::observe(const std::size_t step, const State &state) {
  std::vector<double> levels(shaking.peaks.size());
  // While a source acts, the motion beside it is no measure of that elsewhere.
  if (step >= site.source_steps) {
    levels[0] = largest_entry(state.acceleration);
    levels[1] = largest_entry(state.velocity);
  }
  const std::vector<double> velocities = receivers.values(state.velocity);
  if (dealii::Utilities::MPI::this_mpi_process(communicator) == 0)
    for (std::size_t r = 0; r < site.receivers.size(); ++r)
      levels[2 + r] = std::hypot(velocities[3 * r], velocities[3 * r + 1], velocities[3 * r + 2]);
  MPI_Allreduce(MPI_IN_PLACE, levels.data(), levels.size(), MPI_DOUBLE, MPI_MAX, communicator);

  double least_peak = 0;
  for (std::size_t k = 0; k < levels.size(); ++k) {
    shaking.peaks[k] = std::max(shaking.peaks[k], levels[k]);
    least_peak = k < 2 ? 0 : std::max(least_peak, faintest_receiver * shaking.peaks[k]);
  }
  for (std::size_t k = 0; k < levels.size(); ++k) {
    const double peak = std::max(shaking.peaks[k], k < 2 ? 0 : least_peak);
    shaking.last_felt = levels[k] > felt_share * peak ? step : shaking.last_felt;
    shaking.last_strong = levels[k] > strong_share * peak ? step : shaking.last_strong;
  }
}

bool Decay::ends_run(const std::size_t step) const {
  return step >= site.n_steps() || (step >= site.least_steps && step >= shaking.last_felt + window);
}

std::string Decay::warning(const std::size_t step) const {
  const bool is_open = site.least_steps < site.n_steps();
  const std::size_t last = is_open ? shaking.last_felt : shaking.last_strong;
  if (site.end_cuts_input || last == 0 || step >= last + window)
    return {};
  return concat("The run ends at ", step * site.time_step, " s, while the ground still moves with over ",
                100 * (is_open ? felt_share : strong_share),
                " % of its peak, so spectra and Arias intensities may be too low. ",
                is_open ? "Raise Discretization/Run-out time, or give the layers some damping."
                        : "Raise Discretization/End time, or leave it and Run-out time empty.");
}

} // namespace jiban
