#include "solvers/assembled_solver.h"
#include "solvers/direct_solver.h"
#include "solvers/mixed_precision.h"
#include "solvers/tangent_solver.h"

namespace jiban {

std::unique_ptr<Solver<double>> make_solver(const Hierarchy &hierarchy, const SolverSettings &settings,
                                            const std::vector<Tangent *> &tangents) {
  if (!tangents.empty())
    return make_tangent_solver(hierarchy, settings, tangents);
  const Operator<double> &matrix = hierarchy.fine_operator();
  switch (settings.method) {
  case Method::amg:
    return make_amg_solver(matrix, hierarchy.rigid_modes(0), 1);
  case Method::block_jacobi:
    return std::make_unique<JacobiCg<double>>(matrix, std::make_shared<BlockJacobi<double>>(matrix));
  case Method::direct:
    return std::make_unique<ConjugateGradient<double>>(
        matrix, std::make_unique<DirectSolver<double>>(matrix, settings.direct), IterationLimits{200});
  default:
    return std::make_unique<MixedPrecision>(matrix, std::make_shared<SinglePrecision>(hierarchy, settings));
  }
}

} // namespace jiban
