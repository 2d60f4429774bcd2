#include "study/decay.h"

#include <jiban/mesh/ground_mesh.h>

namespace jiban {

namespace {

/// Shares of the peak. Below the first, the motion has died away. An end above the second spoils the results.
constexpr double felt_share = 0.02, strong_share = 0.1;

/// A place whose peak is under this share of the strongest one's is measured against that. A faint velocity
/// may be the creep of the dashpots, and a faint acceleration is mostly the solver's error.
constexpr double faintest_velocity = 0.01, faintest_acceleration = 1e-3;

constexpr std::size_t shortest_window = 20;

/// The receivers. Waves from a source reach the far parts of the maps last, so the corners count too.
std::vector<dealii::Point<3>> watched_places(const Site &site, const Space &space) {
  std::vector<dealii::Point<3>> points;
  for (const PlacedReceiver &placed : place_receivers(site, space))
    points.push_back(placed.position);
  std::vector<dealii::Point<2>> corners;
  for (unsigned int k = 0; k < 4 && !site.excitation.sources.empty(); ++k)
    corners.emplace_back(site.frame.size[0] * (k % 2 == 0 ? 0.1 : 0.9),
                         site.frame.size[1] * (k < 2 ? 0.1 : 0.9));
  const std::vector<double> tops = boundary_elevations(space, boundary::surface, corners);
  for (std::size_t k = 0; k < corners.size(); ++k)
    if (std::isfinite(tops[k]))
      points.emplace_back(corners[k][0], corners[k][1], tops[k]);
  return points;
}

} // namespace

Decay::Decay(const Site &site, const Space &space, const TimeStepper &stepper)
    : site(site), stepper(stepper), communicator(space.communicator()), places(watched_places(site, space)),
      probes(space, places),
      window(std::max<std::size_t>(std::lround(0.5 / (site.lowest_frequency * site.time_step)),
                                   shortest_window)),
      peaks(2 + 2 * places.size()) {}

void Decay::serialize(Archive &archive) {
  if (archive.has("shaking"))
    archive.values("shaking", peaks, last_felt, last_strong);
  peaks.resize(2 + 2 * places.size());
}

void Decay::record(const std::size_t step, const State &state) {
  if (step == 0)
    return;
  std::vector<double> levels(peaks.size());
  // While a source acts, the motion beside it is no measure of that elsewhere.
  if (step >= site.excitation.source_steps)
    std::copy_n(stepper.largest_rates().begin(), 2, levels.begin());
  const std::array<std::vector<double>, 2> at_places = {probes.values(state.acceleration),
                                                        probes.values(state.velocity)};
  if (dealii::Utilities::MPI::this_mpi_process(communicator) == 0)
    for (std::size_t k = 2; k < levels.size(); ++k) {
      const double *value = &at_places[k % 2][3 * (k / 2 - 1)];
      levels[k] = std::hypot(value[0], value[1], value[2]);
    }
  MPI_Allreduce(MPI_IN_PLACE, levels.data(), levels.size(), MPI_DOUBLE, MPI_MAX, communicator);

  std::array<double, 2> least_peaks{};
  for (std::size_t k = 0; k < levels.size(); ++k) {
    peaks[k] = std::max(peaks[k], levels[k]);
    if (k >= 2)
      least_peaks[k % 2] =
          std::max(least_peaks[k % 2], (k % 2 == 0 ? faintest_acceleration : faintest_velocity) * peaks[k]);
  }
  for (std::size_t k = 0; k < levels.size(); ++k) {
    const double peak = std::max(peaks[k], k < 2 ? 0 : least_peaks[k % 2]);
    last_felt = levels[k] > felt_share * peak ? step : last_felt;
    last_strong = levels[k] > strong_share * peak ? step : last_strong;
  }
}

bool Decay::ends_run(const std::size_t step) const {
  return step >= site.excitation.n_steps() ||
         (step >= site.excitation.least_steps && step >= last_felt + window);
}

void Decay::finish(Summary &summary) {
  const bool is_open = site.excitation.least_steps < site.excitation.n_steps();
  const std::size_t last = is_open ? last_felt : last_strong;
  if (!summary.failure.empty() || site.excitation.end_cuts_input || last == 0 ||
      summary.steps >= last + window)
    return;
  summary.late_warnings.push_back(
      concat("The run ends at ", summary.steps * site.time_step,
             " s, while the ground still moves with over ", 100 * (is_open ? felt_share : strong_share),
             " % of its peak, so spectra and Arias intensities may be too low. ",
             is_open ? "Raise Discretization/Run-out time, or give the layers some damping."
                     : "Raise Discretization/End time, or leave it and Run-out time empty."));
}

} // namespace jiban
