#pragma once

#include "kernels/stretch.h"

#include <jiban/operators/body.h>

namespace jiban {

/// Points whose integrate() can stretch the coordinates. Its batches have one cell in each lane of a Pack of
/// doubles, and begin with a block.
class StretchedPoints : public MaterialPoints {
public:
  kernels::Stretch stretch; ///< May be empty.
};

/// All points of the model's absorbing cells. Throws InputError unless they are tetrahedra or spectral.
std::unique_ptr<StretchedPoints> make_stretched_points(const Body &body);

} // namespace jiban
