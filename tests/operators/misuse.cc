#include "support/meshes.h"

#include <jiban/base/error.h>
#include <jiban/operators/probes.h>
#include <jiban/solvers/linear_problem.h>

#include <deal.II/grid/grid_generator.h>

#include <gtest/gtest.h>

namespace jiban {
namespace {

enum class Slip { none, nonlinear_flux, nonlinear_mass, skew, position, step_in_position };

struct Seepage {
  static constexpr unsigned int n_components = 1;
  static constexpr bool uses_position = false;

  template <typename Real>
  Values<Real, 1> mass(const Place<Real> &, const Values<Real, 1> &u) const {
    return {slip == Slip::nonlinear_mass ? std::max(u[0], Real(0)) : u[0]};
  }

  template <typename Real>
  Gradients<Real, 1> flux(const Place<Real> &at, const Gradients<Real, 1> &gradients) const {
    const auto [x, y, z] = gradients[0];
    Real k = at.material == 0 ? top : 1;
    k *= slip == Slip::nonlinear_flux ? 1 / std::sqrt(1 + Real(1e-6) * x * x) : 1;
    k *= slip == Slip::position ? 1 + at.position[0] : 1;
    k *= slip == Slip::step_in_position && at.position[2] < -0.8 ? 2 : 1;
    return {{{k * x + (slip == Slip::skew ? y : 0), k * y, k * z}}};
  }

  Slip slip = Slip::none;
  double top = 1;
};

class Misuse : public testing::TestWithParam<Element> {
protected:
  const Discretization element{GetParam(), 2};
  const std::unique_ptr<dealii::Triangulation<3>> mesh =
      make_mesh(LayeredGrid({1, 1}, {{0.5, 0.25}, {0.5, 0.25}}), GetParam(), MPI_COMM_WORLD);
  const Model drained{make_law(Seepage{}), {{boundary::base}, {}}};
  const Field one = [](const dealii::Point<3> &) { return 1.; };
};

TEST_P(Misuse, ALawThatTheOperatorsWouldGetWrongIsRefused) {
  for (const auto &[slip, cause] : {std::pair(Slip::nonlinear_flux, "not linear"),
                                    {Slip::nonlinear_mass, "not linear"},
                                    {Slip::skew, "not symmetric"},
                                    {Slip::position, "uses_position"},
                                    {Slip::step_in_position, "uses_position"}})
    try {
      const Body body(*mesh, element, {make_law(Seepage{slip})});
      ADD_FAILURE() << cause;
    } catch (const InputError &error) {
      EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
    }
  EXPECT_THROW(Body(*mesh, element, {make_elastic_law({{1, 1, 1}})}), InputError);
}

TEST_P(Misuse, UnknownBoundariesForeignVectorsAndMissingWeightsAreRefused) {
  EXPECT_THROW(Body(*mesh, element, {drained.law, {{boundary::base, 77}, {}}}), InputError);
  LinearProblem problem(*mesh, element, drained);
  EXPECT_THROW(integrate_traction(problem.space(), 77, one), InputError);

  Vector<double> empty, load = integrate_load(problem.space(), one);
  EXPECT_THROW(problem.solve({0, 0, 1}, empty, load), InputError);
  EXPECT_THROW(problem.solve({0, 0, 1}, load, empty), InputError);
  EXPECT_THROW(problem.product({0, 0, 1}, empty), InputError);
  EXPECT_THROW(l2_distance(problem.space(), empty, one), InputError);

  const Body body(*mesh, element, drained);
  Vector<double> u(body.space().partitioner());
  EXPECT_THROW(make_solver(body)->solve(u, integrate_load(body.space(), one), 1e-8), InputError);
}

TEST_P(Misuse, ProbesReadAScalar) {
  const Space space(*mesh, element, 1);
  const Probes probes(space, {{0.3, 0.4, -0.5}, {0.99, 0.99, -0.01}});
  const Vector<double> field = interpolate(space, [](const dealii::Point<3> &p) { return 3 * p[0]; });
  const std::vector<double> values = probes.values(field);
  if (dealii::Utilities::MPI::this_mpi_process(MPI_COMM_WORLD) == 0) {
    EXPECT_NEAR(values.at(0), 0.9, 1e-12);
    EXPECT_NEAR(values.at(1), 2.97, 1e-12);
  }
  EXPECT_THROW(probes.strains(field), InputError);
}

TEST_P(Misuse, AHighContrastIsSolvedAndAFloatingBodyIsNot) {
  constexpr double contrast = 1e7;
  SolverSettings direct;
  direct.method = Method::direct;
  for (const SolverSettings &settings : {SolverSettings{}, direct}) {
    LinearProblem problem(*mesh, element, {make_law(Seepage{Slip::none, contrast}), drained.constraints},
                          settings);
    Vector<double> u(problem.space().partitioner());
    problem.solve({0, 0, 1}, u, integrate_traction(problem.space(), boundary::surface, one));
    EXPECT_LT(l2_distance(problem.space(), u,
                          [](const dealii::Point<3> &p) {
                            return p[2] < -0.5 ? 1 + p[2] : 0.5 + (p[2] + 0.5) / contrast;
                          }),
              1e-5);
  }
  LinearProblem floating(*mesh, element, {drained.law});
  Vector<double> u(floating.space().partitioner());
  EXPECT_THROW(floating.solve({0, 0, 1}, u, integrate_load(floating.space(), one)), RunError);
}

INSTANTIATE_TEST_SUITE_P(Elements, Misuse,
                         testing::Values(Element::tetrahedron, Element::hexahedron,
                                         Element::discontinuous_hexahedron));

TEST(LocallyRefinedTetrahedra, AreRefused) {
  dealii::Triangulation<3> mesh;
  dealii::GridGenerator::subdivided_hyper_cube_with_simplices(mesh, 2);
  mesh.refine_global();
  EXPECT_NO_THROW(Space(mesh, {}, 1));
  mesh.begin_active()->set_refine_flag();
  mesh.execute_coarsening_and_refinement();
  EXPECT_THROW(Space(mesh, {}, 1), InputError);
}

} // namespace
} // namespace jiban
