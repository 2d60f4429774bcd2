#pragma once

#include "device/stepper.h"

#include <jiban/dynamics/ground.h>

namespace jiban {

/// The cells, soils and neighbours of a body as plain arrays. All ranks call it.
device::Model make_device_model(const Ground &ground, const Body &body, const SoilLaws &laws,
                                bool is_explicit);

} // namespace jiban
