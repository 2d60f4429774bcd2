#pragma once

#include <jiban/study/site.h>

namespace jiban {

/// The share of a layer's small-strain resolution that is left after it has reached a peak shear strain.
double resolution_after(const Layer &layer, double peak_strain);

/// A rough forecast of each layer's peak shear strain under a record. `columns` hold the elevations of the
/// surface and of the layers' undersides at some places.
std::vector<double> expected_strains(const std::vector<Layer> &layers,
                                     const std::vector<std::vector<double>> &columns,
                                     const InputMotion &motion, double time_step);

} // namespace jiban
