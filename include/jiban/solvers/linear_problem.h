#pragma once

#include <jiban/operators/body.h>
#include <jiban/operators/fields.h>
#include <jiban/solvers/solver.h>

namespace jiban {

/// Solves (m M + c C + k K) u = f, with any values on the model's fixed boundaries: a static problem, or the
/// steps of a scheme of the program's own. All ranks make all calls.
class LinearProblem {
public:
  /// The meshes must outlive the problem. See Body for `background`.
  LinearProblem(const dealii::Triangulation<3> &mesh, const Discretization &discretization,
                const Model &model, const SolverSettings &settings = {},
                const dealii::Triangulation<3> *background = nullptr);

  /// The space of solutions and loads. Its vectors hold the values on fixed boundaries too.
  const Space &space() const { return whole.space(); }

  /// (m M + c C + k K) u, whatever the fixed boundaries.
  Vector<double> product(const Weights &weights, const Vector<double> &u) const;

  /// Gives u the values of a field on the fixed boundaries.
  void set_boundary_values(Vector<double> &u, const Field &values) const;

  /// Keeps the values of u on the fixed boundaries, and starts from the others. The solver is set up anew
  /// only if the weights change. Returns the iterations, or throws RunError if the residual does not shrink
  /// by `tolerance`, or else as far as rounding allows.
  unsigned int solve(const Weights &weights, Vector<double> &u, const Vector<double> &load,
                     double tolerance = 1e-9);

  const Solver<double> &solver() const { return *inverse; }

private:
  Body whole, held;
  std::unique_ptr<Solver<double>> inverse;
  std::vector<unsigned int> fixed_entries;
  std::optional<std::array<double, 3>> prepared;
};

} // namespace jiban
