#pragma once

#include <jiban/signal/input_motion.h>

#include <map>

namespace jiban {

/// A response spectrum at 5 % damping, to which records are scaled.
class TargetSpectrum {
public:
  /// Reads a table of periods and accelerations, which must cover the range. Without one, the table's own
  /// counts. Throws InputError.
  TargetSpectrum(const std::filesystem::path &file, const std::optional<std::array<double, 2>> &periods);

  /// In m/s2: straight between the rows on logarithmic axes, and not a number outside them.
  double at(double period) const;

  /// The factor that minimises the squared logarithmic misfit of a motion's horizontal spectrum over the
  /// range. Throws InputError.
  double scale_for(const InputMotion &motion) const;

  std::array<double, 2> range;

private:
  std::map<double, double> rows;
};

} // namespace jiban
