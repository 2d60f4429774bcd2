#pragma once

#include "signal/lanes.h"
#include "signal/oscillator.h"

#include <vector>

namespace jiban::running {

/// The SI value and RotD50 of a block of points. The caller keeps the state, which is zero at first.
class Spectra {
public:
  Spectra(double step, const std::vector<double> &periods);

  std::size_t state_size() const;

  /// Takes `n_steps` steps through accelerations stored as [sample][component], from sample 0.
  void advance(const Floats *samples, std::size_t n_steps, Floats *state) const;

  double spectrum_intensity(const Floats *state, std::size_t lane) const;
  double rotd50(const Floats *state, std::size_t lane, std::size_t period) const;

private:
  // An oscillator's state is two complex modes, and then its peaks. For SI these are the peak in each
  // azimuth. A median needs more than that, so for RotD50 they are the positions at those peaks: the corners
  // of a polygon that is close to the orbit's convex hull.
  static constexpr std::size_t n_modes = 4, n_si_azimuths = 12, n_corners = 16, n_degrees = 180;
  static constexpr std::size_t si_size = n_modes + n_si_azimuths, rotd_size = n_modes + 2 * n_corners;

  std::vector<Oscillator> si_oscillators, rotd_oscillators;
  std::size_t stride; ///< Peaks are looked for once in this many steps.
  Azimuths<float, n_si_azimuths> si_azimuths;
  Azimuths<float, n_corners> corner_azimuths;
  Azimuths<float, n_degrees> degrees;
};

} // namespace jiban::running
