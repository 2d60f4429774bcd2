#pragma once

#include "dynamics/relaxation.h"

#include <jiban/dynamics/part.h>
#include <jiban/operators/body.h>

namespace jiban {

/// Constant Q for discontinuous elements, whose stress has terms on the faces too. P and S waves are damped
/// alike.
std::unique_ptr<Part> make_nodal_relaxation(const Body &body, const Relaxations &relaxations);

} // namespace jiban
