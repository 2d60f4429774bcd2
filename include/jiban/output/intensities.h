#pragma once

#include <jiban/output/receiver_output.h>

namespace jiban {

/// The strength of the total motion at a place, in SI units. doc/measures.md defines each.
struct Intensities {
  Intensities() = default;
  Intensities(const MotionHistory &history, double step, double highest_frequency);

  /// The largest absolute values: east, north and up.
  std::array<double, 3> acceleration{}, velocity{}, displacement{};

  /// After a low-pass filter at the highest frequency.
  std::array<double, 3> acceleration_in_band{};

  /// Of the horizontal motion, except for JMA's intensity, which is minus infinity at rest.
  double pga = 0, pgv = 0, arias = 0, si = 0, jma_intensity = 0;
};

/// In Pa, and none negative. Tension and compression are the extreme principal stresses.
struct PeakStresses {
  float von_mises = 0, tension = 0, compression = 0;
};

} // namespace jiban
