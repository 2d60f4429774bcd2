#pragma once

#include "soil/overburden.h"

#include <jiban/dynamics/ground.h>

namespace jiban {

/// The middles of so many stretches along each axis on which the ground varies, row by row.
std::vector<std::array<double, 2>> lattice_places(const MeshPlan &plan, unsigned int per_axis);

/// That of the plan's rows under a place.
Overburden overburden_at(const Ground &ground, const std::vector<MeshPlan::Row> &rows, double x, double y);

} // namespace jiban
