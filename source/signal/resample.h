#pragma once

#include <cstddef>
#include <vector>

namespace jiban {

/// The values at the times 0, new_step, ... of the band-limited function through at least two samples, of
/// which the first is at the time `delay`, and zero outside them. What a coarser step cannot carry is
/// removed.
std::vector<double> resample(const std::vector<double> &samples, double step, double new_step,
                             std::size_t n_values, double delay = 0);

} // namespace jiban
