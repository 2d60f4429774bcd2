#pragma once

#include "soil/overburden.h"

#include <jiban/dynamics/ground.h>

namespace jiban {

/// That of the plan's rows under a place.
Overburden overburden_at(const Ground &ground, const std::vector<MeshPlan::Row> &rows, double x, double y);

} // namespace jiban
