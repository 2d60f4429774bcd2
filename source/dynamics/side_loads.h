#pragma once

#include <jiban/dynamics/ground.h>

namespace jiban {

/// The forces on the sides beyond the dashpots in Ground::elastic_model(). The space must outlive the part.
std::unique_ptr<Part> make_side_loads(const Ground &ground, const Space &space, const SoilLaws &laws,
                                      const SteppingSettings &settings);

} // namespace jiban
