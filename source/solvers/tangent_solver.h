#pragma once

#include <jiban/solvers/solver.h>

namespace jiban {

/// make_solver() for at least one tangent.
std::unique_ptr<Solver<double>> make_tangent_solver(const Hierarchy &hierarchy,
                                                    const SolverSettings &settings,
                                                    const std::vector<Tangent *> &tangents);

} // namespace jiban
