#pragma once

#include <jiban/operators/operator.h>

namespace jiban {

/// From now on, tetrahedra in this operator send their ghost values as FP16 numbers, which is accurate enough
/// for a preconditioner.
void shorten_messages(const Operator<float> &matrix);

} // namespace jiban
