#include "algorithms/spectrum.h"
#include "operators/held_entries.h"
#include "operators/model_checks.h"
#include "parallel/vector_operations.h"

#include <jiban/base/error.h>
#include <jiban/base/text.h>
#include <jiban/solvers/linear_problem.h>

namespace jiban {

namespace {

Model without_fixed_boundaries(Model model) {
  model.constraints.fixed.clear();
  model.constraints.rollers.clear();
  return model;
}

/// The norm of the residual that the last bits of a solution's entries are worth.
double rounding_of_product(const Operator<double> &matrix, const Weights &weights,
                           const Vector<double> &solution) {
  Vector<double> error(solution), force(solution);
  const std::vector<float> noise = random_entries(error.locally_owned_size(), 0);
  for (unsigned int entry = 0; entry < noise.size(); ++entry)
    error.local_element(entry) *= std::copysign(std::numeric_limits<double>::epsilon(), noise[entry]);
  matrix.vmult(weights, force, error);
  return norm(force);
}

} // namespace

// Constraints do not change the numbering, so the owned entries of the two bodies' vectors correspond.
LinearProblem::LinearProblem(const dealii::Triangulation<3> &mesh, const Discretization &discretization,
                             const Model &model, const SolverSettings &settings,
                             const dealii::Triangulation<3> *background)
    : whole(mesh, discretization, without_fixed_boundaries(model)),
      held(mesh, discretization, model, background), inverse(make_solver(held, settings)) {
  const auto &layout = *space().partitioner();
  for (const auto &line : held.space().affine_constraints().get_lines())
    if (layout.in_local_range(line.index) && !space().affine_constraints().is_constrained(line.index))
      fixed_entries.push_back(layout.global_to_local(line.index));
  const HeldEntries on_rollers = find_held_entries(space(), model.constraints.rollers);
  for (unsigned int entry = 0; entry < layout.locally_owned_size(); ++entry)
    if (on_rollers[entry])
      fixed_entries.push_back(entry);
}

Vector<double> LinearProblem::product(const Weights &weights, const Vector<double> &u) const {
  Vector<double> result(space().partitioner());
  whole.fine_operator().add_product(weights, result, u);
  return result;
}

void LinearProblem::set_boundary_values(Vector<double> &u, const Field &values) const {
  check_vector(u, space().partitioner());
  const Vector<double> everywhere = interpolate(space(), values);
  for (const unsigned int entry : fixed_entries)
    u.local_element(entry) = everywhere.local_element(entry);
}

unsigned int LinearProblem::solve(const Weights &weights, Vector<double> &u, const Vector<double> &load,
                                  const double tolerance) {
  check_vector(u, space().partitioner());
  check_vector(load, space().partitioner());
  if (const std::array<double, 3> factors = {weights.mass, weights.damping, weights.stiffness};
      prepared != factors) {
    inverse->set_weights(weights);
    prepared = factors;
  }

  Vector<double> residual(held.space().partitioner()), correction(residual);
  assign(residual, -1, product(weights, u));
  add(residual, 1, load);
  for (const unsigned int entry : fixed_entries)
    residual.local_element(entry) = 0;
  const double before = norm(residual);
  const unsigned int iterations = inverse->solve(correction, residual, tolerance);

  // The true residual drifts a little from the one that the solver keeps, and it cannot fall below the
  // rounding of the product. A body that is not fixed has a small backward error too, but only by moving
  // without bound.
  constexpr double loosest = 1e-2;
  held.fine_operator().add_product(-weights, residual, correction);
  if (const double after = norm(residual);
      !(after <= (10 * tolerance + 1e-12) * before) &&
      !(after <= loosest * before &&
        after <= 100 * rounding_of_product(held.fine_operator(), weights, correction)))
    throw RunError(
        concat("The solver lowered the residual only to ", after / before, " instead of ", tolerance,
               ". Check that the law is symmetric and positive, and that a static body is fixed."));
  add(u, 1, correction);
  return iterations;
}

} // namespace jiban
