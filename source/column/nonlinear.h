#pragma once

#include "column/column.h"

#include <functional>

namespace jiban {

/// The cells per wavelength that shake_nonlinear() needs in soil that loses most of its modulus.
inline constexpr double nonlinear_cells_per_wavelength = 50;

/// Tells after a step whether it was the last. It gets pairs of acceleration and velocity relative to the
/// input: the largest in the column, and then those at each depth.
using EndRule = std::function<bool(std::size_t step, const std::vector<double> &levels)>;

/// The response at some depths to the acceleration of the outcrop, or of a rigid base. It ends with the
/// record at the latest. Throws RunError if it does not stay finite.
///
/// The cells are linear, with lumped masses, Iwan's elements and constant-Q damping, and lie side by side in
/// the SIMD lanes. Central differences divide the record's step as far as stability needs.
ColumnResponse shake_nonlinear(const Column &column, const Samples &record, double step,
                               const std::vector<double> &depths, const EndRule &ends = {});

} // namespace jiban
