#pragma once

#include <jiban/dynamics/ground.h>

namespace jiban {

/// `soil_curves.csv`: the modulus and the damping that each yielding layer asks for, and what a cycled point
/// achieves.
void write_soil_curves(std::ostream &out, const Ground &ground, const SoilLaws &laws);

/// `damping_curves.csv`: the small-strain damping of each layer by frequency.
void write_damping_curves(std::ostream &out, const Ground &ground);

} // namespace jiban
