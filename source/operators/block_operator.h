#pragma once

#include <jiban/operators/operator.h>

namespace jiban {

/// Multiplies with the sum of an operator's local matrices. It sums them
/// anew whenever the weights change by more than their sign.
std::unique_ptr<Operator<float>> with_stored_blocks(std::unique_ptr<Operator<float>> source);

} // namespace jiban
