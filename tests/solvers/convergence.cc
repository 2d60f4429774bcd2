#include "support/laws.h"
#include "support/meshes.h"

#include <jiban/solvers/linear_problem.h>

#include <deal.II/distributed/tria.h>
#include <deal.II/grid/grid_generator.h>

#include <gtest/gtest.h>

#include <algorithm>

namespace jiban {
namespace {

using dealii::Point;
using Vector3 = dealii::Tensor<1, 3>;

/// The exact solutions are a sin(k . x + 0.3), with the amplitude (1, 0, 0) for a scalar.
const Vector3 wave = Point<3>(2.5, -1.9, 3.1);
constexpr double lambda = 1.5, mu = 1; // Poisson's ratio is 0.3.

struct Outcome {
  double error;
  unsigned int iterations;
};

/// Solves -div flux = f, with the exact values on the base and the sides and the exact traction on top.
Outcome solve(const dealii::Triangulation<3> &mesh, const Discretization &discretization, const bool elastic,
              const dealii::Triangulation<3> *background = nullptr, const bool has_top = true) {
  const Vector3 a = elastic ? Point<3>(1, 2, 3) : Point<3>(1, 0, 0);
  dealii::Tensor<2, 3> flux = outer_product(a, wave);
  if (elastic)
    flux = mu * (flux + transpose(flux)) +
           lambda * (a * wave) * dealii::Tensor<2, 3>(dealii::unit_symmetric_tensor<3>());
  const auto exact = [&](const Point<3> &p) { return a * std::sin(wave * p + 0.3); };

  LinearProblem problem(mesh, discretization,
                        {elastic ? make_elastic_law({{1, lambda, mu}}) : make_law(Poisson{}),
                         {{boundary::base, boundary::side}, {}}},
                        {Method::multigrid}, background);
  Vector<double> load = integrate_load(
      problem.space(), [&](const Point<3> &p) { return flux * wave * std::sin(wave * p + 0.3); });
  if (has_top)
    load += integrate_traction(problem.space(), boundary::surface, [&](const Point<3> &p) {
      return transpose(flux)[2] * std::cos(wave * p + 0.3);
    });
  Vector<double> u(problem.space().partitioner());
  problem.set_boundary_values(u, exact);
  const unsigned int iterations = problem.solve({0, 0, 1}, u, load, 1e-9);
  // The highest degrees need more digits than that.
  if (discretization.degree > 4)
    problem.solve({0, 0, 1}, u, load, 1e-3);
  return {l2_distance(problem.space(), u, exact), iterations};
}

/// Checks the rate between the last two meshes, and that the iterations do not grow. Returns the most.
unsigned int study(const Discretization &discretization, const bool elastic,
                   const std::vector<unsigned int> &sizes, const bool mixed = false) {
  std::vector<Outcome> outcomes;
  std::string counts;
  for (const unsigned int n : sizes) {
    const auto mesh = make_mesh(cube_grid(n), discretization.element, MPI_COMM_WORLD);
    const auto background = mixed ? make_background_mesh(cube_grid(n), MPI_COMM_WORLD) : nullptr;
    outcomes.push_back(solve(*mesh, discretization, elastic, background.get()));
    counts += " " + std::to_string(outcomes.back().iterations);
  }
  const double rate = std::log2(outcomes[sizes.size() - 2].error / outcomes.back().error);
  if (dealii::Utilities::MPI::this_mpi_process(MPI_COMM_WORLD) == 0)
    std::cout << discretization.name() << (elastic ? " elasticity" : " Poisson") << (mixed ? ", mixed" : "")
              << ": rate " << rate << ", iterations" << counts << std::endl;
  EXPECT_NEAR(rate, discretization.degree + 1, 0.25) << discretization.name();

  unsigned int most = 0;
  for (const Outcome &outcome : outcomes)
    most = std::max(most, outcome.iterations);
  EXPECT_LE(most, outcomes.front().iterations + 2) << discretization.name();
  return most;
}

TEST(Convergence, PoissonOnHexahedraIsOptimalWithFewAndLevelIterations) {
  for (const Element element : {Element::hexahedron, Element::discontinuous_hexahedron})
    for (unsigned int degree = 1; degree <= 6; ++degree) {
      const unsigned int n = degree == 1 ? 8 : degree <= 3 ? 4 : 2;
      const unsigned int most = study({element, degree}, false, {n, 2 * n, 4 * n});
      EXPECT_LE(most, element == Element::hexahedron ? 10 : 15);
    }
}

TEST(Convergence, ElasticityOnHexahedraIsOptimal) {
  for (const Element element : {Element::hexahedron, Element::discontinuous_hexahedron})
    for (unsigned int degree = 1; degree <= 4; ++degree) {
      const unsigned int n = degree == 1 ? 8 : degree == 4 ? 3 : 4;
      EXPECT_LE(study({element, degree}, true, {n, 2 * n}), 15);
    }
}

TEST(Convergence, TetrahedraAreOptimalWithLevelIterationsOnBothHierarchies) {
  for (const bool mixed : {false, true})
    for (const bool elastic : {false, true})
      for (const unsigned int degree : {1, 2}) {
        EXPECT_LE(study({Element::tetrahedron, degree}, elastic, {4, 8, 16}, mixed), 10);
      }
}

TEST(Convergence, CurvedHexahedraWithHangingNodesAreOptimal) {
  for (const Element element : {Element::hexahedron, Element::discontinuous_hexahedron}) {
    dealii::parallel::distributed::Triangulation<3> mesh(MPI_COMM_WORLD);
    dealii::GridGenerator::hyper_shell(mesh, {}, 0.25, 0.5, 6);
    for (const auto &face : mesh.active_face_iterators())
      if (face->at_boundary())
        face->set_boundary_id(face->center().norm() < 0.2 ? boundary::base : boundary::side);
    if (mesh.begin_active()->is_locally_owned())
      mesh.begin_active()->set_refine_flag();
    mesh.execute_coarsening_and_refinement();

    std::array<double, 2> errors;
    mesh.refine_global();
    for (double &error : errors) {
      mesh.refine_global();
      error = solve(mesh, {element, 2}, false, nullptr, false).error;
    }
    EXPECT_NEAR(std::log2(errors[0] / errors[1]), 3, 0.25);
  }
}

TEST(Convergence, InteriorPenaltiesWithstandAJumpOfAMillion) {
  const auto mesh =
      make_mesh(LayeredGrid({1, 1}, {{0.5, 0.125}, {0.5, 0.125}}), Element::hexahedron, MPI_COMM_WORLD);
  LinearProblem problem(*mesh, {Element::discontinuous_hexahedron, 2},
                        {make_elastic_law({{1, 1, 1}, {1, 1e6, 1e6}}), {{boundary::base}, {}}});
  // Simple shear, whose tractions on the sides are those of a uniform stress.
  const auto exact = [](const Point<3> &p) {
    return Point<3>(1e-6 * std::min(p[2] + 1, 0.5) + std::max(p[2] + 0.5, 0.), 0, 0);
  };
  Vector<double> load =
      integrate_traction(problem.space(), boundary::surface, [](const auto &) { return Point<3>(1, 0, 0); });
  load += integrate_traction(problem.space(), boundary::side, [](const Point<3> &p) {
    return Point<3>(0, 0, p[0] < 1e-9 ? -1 : p[0] > 1 - 1e-9 ? 1 : 0);
  });
  Vector<double> u(problem.space().partitioner());
  EXPECT_LE(problem.solve({0, 0, 1}, u, load), 25);
  EXPECT_LT(l2_distance(problem.space(), u, exact), 1e-7);
}

} // namespace
} // namespace jiban
