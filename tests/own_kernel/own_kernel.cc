#include <jiban/operators/own_kernel.h>

#include "support/meshes.h"

#include <jiban/solvers/linear_problem.h>

#include <gtest/gtest.h>

namespace jiban {
namespace {

/// Laplace's operator as in deal.II's step-59, with a Robin term on the whole boundary.
struct PenaltyLaplace {
  static constexpr unsigned int n_components = 1, degree = 2;

  template <typename Cells>
  void on_cells(Cells &cells, const Weights &weights) const {
    cells.evaluate(dealii::EvaluationFlags::gradients);
    for (unsigned int q = 0; q < cells.n_q_points; ++q)
      cells.submit_gradient(typename Cells::number_type(weights.stiffness) * cells.get_gradient(q), q);
    cells.integrate(dealii::EvaluationFlags::gradients);
  }

  template <typename Faces>
  void on_faces(Faces &inner, Faces &outer, const Weights &weights) const {
    const typename Faces::number_type half = weights.stiffness / 2, penalty = weights.stiffness * 30;
    inner.evaluate(both);
    outer.evaluate(both);
    for (unsigned int q = 0; q < inner.n_q_points; ++q) {
      const auto jump = inner.get_value(q) - outer.get_value(q),
                 flux = penalty * jump -
                        half * (inner.get_normal_derivative(q) + outer.get_normal_derivative(q));
      inner.submit_value(flux, q);
      outer.submit_value(-flux, q);
      inner.submit_normal_derivative(-half * jump, q);
      outer.submit_normal_derivative(-half * jump, q);
    }
    inner.integrate(both);
    outer.integrate(both);
  }

  template <typename Faces>
  void on_boundary(Faces &faces, const Weights &weights) const {
    faces.evaluate(dealii::EvaluationFlags::values);
    for (unsigned int q = 0; q < faces.n_q_points; ++q)
      faces.submit_value(typename Faces::number_type(weights.stiffness) * faces.get_value(q), q);
    faces.integrate(dealii::EvaluationFlags::values);
  }

  dealii::EvaluationFlags::EvaluationFlags both =
      dealii::EvaluationFlags::values | dealii::EvaluationFlags::gradients;
};

TEST(OwnKernel, SolvesARobinProblemUnderTheMultigrid) {
  const auto mesh = make_mesh(graded_grid(), Element::hexahedron, MPI_COMM_WORLD);
  for (const Element element : {Element::hexahedron, Element::discontinuous_hexahedron}) {
    LinearProblem problem(*mesh, {element, 2}, make_model(PenaltyLaplace()));
    const auto exact = [](const dealii::Point<3> &p) { return p[2] * p[2]; };
    Vector<double> u(problem.space().partitioner()),
        load = integrate_load(problem.space(), [](const auto &) { return -2.; });
    load += integrate_traction(problem.space(), boundary::side, exact);
    load += integrate_traction(problem.space(), boundary::base, [](const auto &) { return 64. + 16.; });
    EXPECT_LE(problem.solve({0, 0, 1}, u, load), 15);
    EXPECT_GT(problem.solver().levels().size(), 1);
    EXPECT_LT(l2_distance(problem.space(), u, exact), 1e-5);
  }
  EXPECT_THROW(Body(*mesh, {Element::hexahedron, 3}, make_model(PenaltyLaplace())), InputError);
}

} // namespace
} // namespace jiban
