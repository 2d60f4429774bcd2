#pragma once

#include <jiban/study/site.h>

namespace jiban {

/// Those of a record's horizontal vector.
struct ShakingPeaks {
  double acceleration = 0, velocity = 0;
};

ShakingPeaks horizontal_peaks(const InputMotion &motion, double time_step);

/// The frequency that a vertical distance between nodes resolves once a layer has reached a peak shear
/// strain, times that distance. Yielding steepens waves into fronts, which a high degree follows no better
/// than a low one.
double softened_resolution(const Layer &layer, double peak_strain, const Discretization &discretization);

/// A rough forecast of each layer's peak shear strain under a record. `columns` hold the elevations of the
/// surface and of the layers' undersides at some places.
std::vector<double> expected_strains(const std::vector<Layer> &layers,
                                     const std::vector<std::vector<double>> &columns,
                                     const ShakingPeaks &peaks);

} // namespace jiban
