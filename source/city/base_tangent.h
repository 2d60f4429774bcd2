#pragma once

#include "city/footings.h"

#include <jiban/operators/tangent.h>

namespace jiban {

/// The storeys of each building, condensed onto the five motions of its base. The models are by local
/// footing. The tangent adds its time to `seconds`. All three must outlive it.
std::unique_ptr<Tangent> make_base_tangent(const Footings &footings, const std::vector<ShearBuilding> &models,
                                           double &seconds);

} // namespace jiban
