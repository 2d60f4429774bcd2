#pragma once

#include "solvers/block_jacobi.h"

namespace jiban {

/// Block Jacobi for three components whose inverses, and whose results within CG, are stored in FP21.
std::shared_ptr<BlockJacobi<float>> make_fp21_jacobi(const Operator<float> &matrix);

} // namespace jiban
