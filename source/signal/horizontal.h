#pragma once

#include <array>
#include <optional>
#include <vector>

namespace jiban {

/// Accelerations along x, y and z at even times.
using Samples = std::vector<std::array<double, 3>>;

/// A horizontal unit vector, or none.
using Bearing = std::optional<std::array<double, 2>>;

std::vector<double> component_of(const Samples &samples, unsigned int axis);

/// That of a motion which keeps to one horizontal line.
Bearing only_direction(const Samples &samples);

/// The response spectrum along a direction, and without one RotD50. For a record with one component, RotD50
/// would be 0.71 of its spectrum.
std::vector<double> horizontal_spectrum(const std::vector<double> &east, const std::vector<double> &north,
                                        const Bearing &direction, double step,
                                        const std::vector<double> &periods);

} // namespace jiban
