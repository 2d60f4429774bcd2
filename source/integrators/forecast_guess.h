#pragma once

#include "algorithms/first_guess.h"
#include "parallel/vector_operations.h"

#include <jiban/dynamics/time_stepper.h>

namespace jiban {

/// The operator must outlive it.
std::unique_ptr<FirstGuess<Vector<double>>> make_first_guess(const Operator<double> &matrix,
                                                             Predictor predictor);

} // namespace jiban
