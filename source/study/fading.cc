#include "study/fading.h"

namespace jiban {

namespace {

/// Shares of the peak. Below the first, the motion has died away. An end above the second spoils the results.
constexpr double felt_share = 0.02, strong_share = 0.1;

/// A place whose peak is under this share of the strongest one's is measured against that. A faint velocity
/// may be the creep of the dashpots, and a faint acceleration is mostly the solver's error.
constexpr double faintest_velocity = 0.01, faintest_acceleration = 1e-3;

constexpr std::size_t shortest_window = 20;

} // namespace

Fading::Fading(const Site &site, const std::size_t n_places)
    : site(site), window(std::max<std::size_t>(std::lround(0.5 / (site.lowest_frequency * site.time_step)),
                                               shortest_window)),
      peaks(2 + 2 * n_places) {}

void Fading::serialize(Archive &archive) {
  const std::size_t size = peaks.size();
  if (archive.has("shaking"))
    archive.values("shaking", peaks, last_felt, last_strong);
  peaks.resize(size);
}

void Fading::record(const std::size_t step, const std::vector<double> &levels) {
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

bool Fading::ends_run(const std::size_t step) const {
  return step >= site.excitation.n_steps() ||
         (step >= site.excitation.least_steps && step >= last_felt + window);
}

void Fading::finish(Summary &summary) const {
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
