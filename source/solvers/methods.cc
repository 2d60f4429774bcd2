#include "operators/model_checks.h"
#include "solvers/assembled_solver.h"
#include "solvers/direct_solver.h"
#include "solvers/forwarding_solver.h"
#include "solvers/mixed_precision.h"
#include "solvers/tangent_solver.h"

namespace jiban {

namespace {

/// Refuses a solve before the weights, or with vectors of another space.
class CheckedSolver : public ForwardingSolver {
public:
  CheckedSolver(std::unique_ptr<Solver<double>> solver, Partitioner layout)
      : solver(std::move(solver)), layout(std::move(layout)) {}

  Solver<double> &target() const override { return *solver; }

  void set_weights(const Weights &weights) override {
    solver->set_weights(weights);
    has_weights = true;
  }

  unsigned int solve(Vector<double> &x, const Vector<double> &b, const double reduction) override {
    if (!has_weights)
      throw InputError("A solver needs set_weights() before solve().");
    check_vector(x, layout);
    check_vector(b, layout);
    return solver->solve(x, b, reduction);
  }

private:
  std::unique_ptr<Solver<double>> solver;
  Partitioner layout;
  bool has_weights = false;
};

std::unique_ptr<Solver<double>> make_method(const Hierarchy &hierarchy, const SolverSettings &settings,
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

} // namespace

std::unique_ptr<Solver<double>> make_solver(const Hierarchy &hierarchy, const SolverSettings &settings,
                                            const std::vector<Tangent *> &tangents) {
  return std::make_unique<CheckedSolver>(make_method(hierarchy, settings, tangents),
                                         hierarchy.fine_operator().partitioner());
}

} // namespace jiban
