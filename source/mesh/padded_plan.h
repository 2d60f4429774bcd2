#pragma once

#include <jiban/mesh/mesh_plan.h>

namespace jiban {

/// The thickness of the absorbing layers; see MeshPlan::padding.
using Padding = std::array<double, 3>;

/// Continues the ground beyond its sides as it is there.
Relief widen(Relief relief, const Padding &padding);

/// Continues a box-shaped mesh beyond its sides, and under its base in another material. The new cells grow
/// outwards up to a size. Throws InputError for any other shape.
MeshFile widen(MeshFile file, const Padding &padding, double cell_size, unsigned int base_material);

/// Takes the plan of widened ground, and counts x and y from the corner of what lies inside.
std::shared_ptr<const MeshPlan> pad(std::shared_ptr<const MeshPlan> wide, const Padding &padding);

} // namespace jiban
