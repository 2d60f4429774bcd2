#pragma once

#include <jiban/dynamics/ground.h>

namespace jiban {

/// In Hz: the lowest natural frequency of any column of the ground, in shear at small strain, on a rigid base
/// at the lowest underside.
double lowest_mode(const Ground &ground);

} // namespace jiban
