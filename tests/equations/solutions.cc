#include "equations/physics.h"
#include "support/laws.h"
#include "support/meshes.h"

#include <jiban/base/error.h>
#include <jiban/equations/eigenmodes.h>
#include <jiban/equations/schemes.h>
#include <jiban/solvers/linear_problem.h>

#include <deal.II/grid/grid_generator.h>

#include <gtest/gtest.h>

namespace jiban {
namespace {

std::unique_ptr<dealii::Triangulation<3>> labelled_box(const LayeredGrid &grid, const Element element) {
  auto mesh = make_mesh(grid, element, MPI_COMM_WORLD);
  label_faces(*mesh);
  return mesh;
}

double relative_error(const Problem &problem, const Vector<double> &u, const unsigned int field,
                      const Field &exact) {
  return l2_distance(problem.space(field), problem.field(u, field), exact) /
         l2_distance(problem.space(field), problem.field(problem.zero(), field), exact);
}

class ProblemTest : public testing::TestWithParam<Element> {
protected:
  const Discretization quadratic{GetParam(), 2};
  const std::unique_ptr<dealii::Triangulation<3>> cube = labelled_box(cube_grid(4), GetParam());
};

TEST_P(ProblemTest, NewtonFindsScherksSurfaceQuadratically) {
  const auto scherk = [](const Point &p) { return std::log(std::cos(p[0]) / std::cos(p[1] - 0.2)); };
  ProblemSettings settings;
  settings.tolerance = 1e-11;
  Problem problem(*cube, quadratic, make_equation(Minimal{0}), settings);
  for (unsigned int id = 0; id < 4; ++id)
    problem.fix(id, scherk);
  Vector<double> u = problem.zero();
  const std::vector<double> residuals = problem.solve(u).residuals;
  EXPECT_LT(relative_error(problem, u, 0, scherk), 2e-3);
  EXPECT_LE(residuals.size(), 7);
  for (std::size_t k = 2; k < residuals.size(); ++k)
    EXPECT_LT(residuals[k], std::max(30 * residuals[k - 1] * residuals[k - 1], 1e-11)) << k;
}

TEST_P(ProblemTest, RollersATractionAlongTheNormalAndARobinTermGiveAUniformStrain) {
  Problem problem(*cube, quadratic, make_equation(make_elastic_law({{1, 3e9, 2e9}})));
  problem.fix(0, 0, {0});
  problem.fix(2, [](const Point &, const double time) { return 1e-3 * time; }, {1});
  for (const unsigned int id : {1, 3, 5})
    problem.add_traction(
        id, [](const At &at) { return -13e6 * Point(at.normal[0], at.normal[1], at.normal[2]); });
  problem.add_boundary_flux<3>(4, [](const At &, auto u, const auto &) {
    return decltype(u){0, 0, -13e9 * u[2]};
  });
  problem.set_time(2);
  Vector<double> u = problem.zero();
  EXPECT_LT(problem.solve(u).iterations, 60);
  EXPECT_LT(
      relative_error(problem, u, 0, [](const Point &p) { return 1e-3 * Point(-p[0], 2 - p[1], -2 - p[2]); }),
      1e-6);
}

TEST_P(ProblemTest, ALinearProblemHasRollersToo) {
  Constraints constraints;
  constraints.rollers = {{0, {true, false, false}}, {2, {false, true, false}}, {4, {false, false, true}}};
  for (const Method method : {Method::automatic, Method::amg, Method::direct}) {
    LinearProblem problem(*cube, quadratic, {make_elastic_law({{1, 1, 1}}), constraints}, {method});
    Vector<double> u(problem.space().partitioner());
    problem.solve({0, 0, 1}, u,
                  integrate_traction(problem.space(), 1, [](const Point &) { return Point(2.5, 0, 0); }));
    EXPECT_LT(l2_distance(problem.space(), u,
                          [](const Point &p) { return Point(p[0], -p[1] / 4, -(p[2] + 1) / 4); }),
              1e-7);
  }
}

/// Maxwell's model in antiplane shear, by Euler's implicit rule, with its modulus at each point.
struct Creep {
  static constexpr unsigned int n_components = 1, n_coefficients = 1, n_state = 3;

  template <typename Real>
  Gradients<Real, 1> flux(const At &at, const Values<Real, 1> &, const Gradients<Real, 1> &g) const {
    Gradients<Real, 1> stress;
    for (unsigned int x = 0; x < 3; ++x) {
      const Real elastic = (g[0][x] - at.state[x]) / (1 + at.time_step);
      at.store(x, g[0][x] - elastic);
      stress[0][x] = at.coefficients[0] * elastic;
    }
    return stress;
  }
};

TEST_P(ProblemTest, TheStateAndAFieldOfCoefficientsSurviveARefinement) {
  Problem problem(*cube, quadratic, make_equation(Creep()));
  Vector<double> u = problem.zero();
  EXPECT_THROW(problem.solve(u), InputError);
  {
    const Space linear(*cube, {GetParam(), 1}, 1);
    problem.set_coefficient(0, linear, interpolate(linear, [](const Point &p) { return 2 + p[1]; }));
  }
  problem.set_state(0, 0.25);
  problem.fix(0);
  problem.add_traction(1, [](const Point &p) { return 2 + p[1]; });
  for (unsigned int step = 1; step <= 3; ++step) {
    problem.set_time(0.5 * step);
    problem.solve(u);
    problem.commit(u);
    const auto exact = [&](const Point &p) { return (1.25 + problem.time()) * p[0]; };
    EXPECT_LT(relative_error(problem, u, 0, exact), 1e-7) << step;
    if (GetParam() == Element::tetrahedron)
      continue;
    std::vector<double> errors(cube->n_active_cells());
    for (const auto &cell : cube->active_cell_iterators())
      errors[cell->active_cell_index()] = cell->center().distance({step % 2 * 1., 0, 0});
    const std::size_t before = u.size();
    problem.refine(*cube, u, errors, 0.15, step == 1 ? 0 : 0.6);
    EXPECT_NE(u.size(), before);
    EXPECT_LT(relative_error(problem, u, 0, exact), 1e-7) << step;
  }
  EXPECT_NEAR(
      problem.integrate<1>(u, [](const At &at, const auto &, const auto &) { return at.state[0]; })[0], 1.75,
      1e-7);
}

TEST_P(ProblemTest, EigenmodesAndStepsOfSecondOrderFollowAStandingWave) {
  Problem problem(*cube, quadratic, make_equation(Poisson()));
  problem.fix(0);
  const std::vector<Eigenmode> modes = lowest_modes(problem, problem.zero(), 4);
  for (unsigned int k = 0; k < 4; ++k)
    EXPECT_NEAR(modes[k].eigenvalue / M_PI / M_PI, (std::array{0.25, 1.25, 1.25, 2.25}[k]), 0.02) << k;
  EXPECT_NEAR(modes[0].shape * problem.product({1, 0, 0}, modes[0].shape), 1, 1e-6);

  const double omega = std::sqrt(modes[0].eigenvalue);
  for (const std::optional<double> radius : {std::optional(0.8), std::optional<double>()}) {
    const unsigned int n_steps = radius ? 10 : 40;
    SecondOrderSteps steps(problem, modes[0].shape, modes[0].shape, 0.4 / n_steps, radius);
    for (unsigned int step = 0; step < n_steps; ++step)
      steps.advance();
    Vector<double> expected = modes[0].shape;
    expected *= std::cos(0.4 * omega) + std::sin(0.4 * omega) / omega;
    EXPECT_LT(relative_difference(steps.displacement(), expected), 3e-4);
    expected.equ(std::cos(0.4 * omega) - omega * std::sin(0.4 * omega), modes[0].shape);
    EXPECT_LT(relative_difference(steps.velocity(), expected), 1e-2);
  }
}

TEST_P(ProblemTest, WhatHasNoAnswerIsRefused) {
  Problem floating(*cube, quadratic, make_equation(Poisson()));
  floating.add_traction(1, 1);
  Vector<double> u = floating.zero(), empty;
  EXPECT_THROW(floating.solve(u), RunError);
  EXPECT_EQ(u.l2_norm(), 0);
  EXPECT_THROW(floating.solve(empty), InputError);
  EXPECT_THROW(floating.fix(77), InputError);
  EXPECT_THROW(floating.fix(0, 0, {1}), InputError);
  EXPECT_THROW(floating.set_coefficient(0, 1), InputError);
  EXPECT_THROW(Problem(*cube, quadratic, make_equation(Poroelastic()), {{{3, 2}}}), InputError);
  Problem drift(*cube, quadratic, make_equation(Drift()));
  EXPECT_THROW(drift.jacobian_product(u), InputError);
  EXPECT_THROW(lowest_modes(drift, u, 2), InputError);
}

TEST_P(ProblemTest, WhatWouldBeMisreadIsRefused) {
  Problem clay(*cube, quadratic, make_equation(Poroelastic()), {{{3, 2}, {1, 1}}});
  EXPECT_THROW(clay.add_traction(5, Point(0, 0, 1)), InputError);
  EXPECT_THROW(clay.integrate<4>(clay.zero(), [](const At &at, auto, auto) { return at.state[0]; }),
               InputError);
  if (GetParam() != Element::tetrahedron) {
    const Vector<double> u = clay.zero();
    cube->refine_global();
    EXPECT_THROW(clay.product({}, u), InputError);
  }
}

/// du/dt is the time since the commit, times a coefficient.
struct Clock {
  static constexpr unsigned int n_components = 1, n_coefficients = 1;

  template <typename Real>
  Values<Real, 1> damping(const At &, const Values<Real, 1> &u, const Gradients<Real, 1> &) const {
    return u;
  }

  template <typename Real>
  Values<Real, 1> source(const At &at, const Values<Real, 1> &, const Gradients<Real, 1> &) const {
    return {at.time_step * at.coefficients[0]};
  }
};

TEST_P(ProblemTest, StepsMayStartAtAnyTime) {
  Problem problem(*cube, quadratic, make_equation(Clock()));
  problem.set_coefficient(0, [](const At &at) { return at.time; });
  problem.set_time(100);
  Vector<double> u = problem.zero();
  advance(problem, u, 0.5, RungeKutta::backward_euler);
  EXPECT_LT(relative_error(problem, u, 0, [](const Point &) { return 0.25 * 100.5; }), 1e-7);
}

INSTANTIATE_TEST_SUITE_P(Elements, ProblemTest, testing::ValuesIn(all_elements));

/// Clay in SI units, whose coefficient of consolidation is 7e-6 m2/s.
const Poroelastic soft_clay{3e6, 2e6, 1e-12};
constexpr double consolidation = 7e-6, surcharge = 1e5;
const ProblemSettings taylor_hood{{{3, 2}, {1, 1}}, 1e-7};

class Consolidation : public testing::TestWithParam<Element> {
protected:
  /// Steps to a time factor on three meshes. Returns the last error of the pressure.
  static double run(const std::function<void(Problem &)> &pose,
                    const std::function<LayeredGrid(unsigned int)> &grid, const double time_factor,
                    const Field &exact) {
    std::vector<double> iterations;
    double error = 0;
    for (const unsigned int n : {4, 8, 16}) {
      const auto mesh = labelled_box(grid(n), GetParam());
      Problem problem(*mesh, {GetParam(), 2}, make_equation(soft_clay), taylor_hood);
      pose(problem);
      Vector<double> u = problem.zero();
      constexpr unsigned int n_steps = 10;
      iterations.push_back(0);
      for (unsigned int step = 0; step < n_steps; ++step)
        iterations.back() +=
            advance(problem, u, time_factor / consolidation * (2 * step + 1) / (n_steps * n_steps)) /
            (2. * n_steps);
      error = relative_error(problem, u, 1, exact);
      testing::Test::RecordProperty("iterations " + std::to_string(n), std::to_string(iterations.back()));
    }
    testing::Test::RecordProperty("error", std::to_string(error));
    EXPECT_LT(iterations[2], std::min(1.3 * iterations[0] + 2, 40.));
    return error;
  }
};

TEST_P(Consolidation, FollowsTerzaghi) {
  const auto pose = [](Problem &problem) {
    for (unsigned int id = 0; id < 5; ++id)
      problem.fix(id, 0, {id / 2});
    problem.fix(5, 0, {3});
    problem.add_traction(5, -surcharge, {2});
  };
  const auto exact = [](const Point &p) {
    double sum = 0;
    for (unsigned int k = 0; k < 20; ++k) {
      const double m = M_PI * (k + 0.5);
      sum += 2 * surcharge / m * std::sin(-m * p[2]) * std::exp(-m * m * 0.1);
    }
    return sum;
  };
  EXPECT_LT(run(
                pose,
                [](const unsigned int n) {
                  return LayeredGrid({0.25, 0.25}, {{1, 1. / n}});
                },
                0.1, exact),
            0.01);
}

// The plate's motion is prescribed from the series, and the pressure in the middle first rises.
TEST_P(Consolidation, FollowsMandel) {
  constexpr double nu = 0.3;
  std::vector<double> roots;
  for (unsigned int k = 0; k < 200; ++k) {
    double &root = roots.emplace_back(M_PI * (k + 0.49));
    for (unsigned int iteration = 0; iteration < 50; ++iteration)
      root = M_PI * k + std::atan((1 - nu) / (0.5 - nu) * root);
  }
  const auto series = [&](const double time_factor, const auto &term) {
    double sum = 0;
    for (const double a : roots)
      sum += std::sin(a) / (a - std::sin(a) * std::cos(a)) * term(a) * std::exp(-a * a * time_factor);
    return sum;
  };
  const auto pose = [&](Problem &problem) {
    for (const unsigned int id : {0, 2, 3, 4})
      problem.fix(id, 0, {id / 2});
    problem.fix(1, 0, {3});
    problem.fix(5,
                [&](const Point &, const double time) {
                  return 0.25 * surcharge / (2 * soft_clay.mu) *
                         (series(consolidation * time, [](const double a) { return std::cos(a); }) -
                          (1 - nu));
                },
                {2});
  };
  const auto exact = [&](const Point &p) {
    return surcharge * series(0.05, [&](const double a) { return std::cos(a * p[0]) - std::cos(a); });
  };
  EXPECT_GT(exact({}), 1.05 * surcharge / 2);
  EXPECT_LT(run(
                pose,
                [](const unsigned int n) {
                  return LayeredGrid({1, 0.25}, {{0.25, 1. / n}});
                },
                0.05, exact),
            0.01);
}

INSTANTIATE_TEST_SUITE_P(Elements, Consolidation, testing::ValuesIn(all_elements));

TEST(Advection, UpwindElementsConvergeAtTheirOrder) {
  const Drift wind{0};
  const auto steady = [](const Point &p) {
    return std::sin(3 * (p[1] - 0.6 * p[0])) * std::cos(2 * (p[2] + 0.3 * p[0]));
  };
  for (const unsigned int degree : {1, 2, 3}) {
    std::vector<double> errors;
    for (const unsigned int n : {3, 6}) {
      const auto mesh = labelled_box(cube_grid(n), Element::hexahedron);
      Problem problem(*mesh, {Element::discontinuous_hexahedron, degree}, make_equation(wind));
      for (unsigned int id = 0; id < 6; ++id)
        problem.set_outer_values(id, steady);
      Vector<double> u = problem.zero();
      problem.solve(u);
      errors.push_back(relative_error(problem, u, 0, steady));
    }
    RecordProperty("rate " + std::to_string(degree), std::to_string(std::log2(errors[0] / errors[1])));
    EXPECT_NEAR(std::log2(errors[0] / errors[1]), degree + 1, 0.2) << degree;
  }
}

/// du/dt = -2 t u^2 at each point, as a stored quantity that is not linear.
struct Decay {
  static constexpr unsigned int n_components = 1;

  template <typename Real>
  Values<Real, 1> mass(const At &, const Values<Real, 1> &u, const Gradients<Real, 1> &) const {
    return {u[0] * u[0] / 2};
  }

  template <typename Real>
  Values<Real, 1> source(const At &at, const Values<Real, 1> &u, const Gradients<Real, 1> &) const {
    return {-2 * at.time * u[0] * u[0] * u[0]};
  }
};

TEST(RungeKutta, EachSchemeHasItsOrder) {
  const auto mesh = make_mesh(cube_grid(2), Element::hexahedron, MPI_COMM_WORLD);
  for (const auto &[scheme, order] : {std::pair(RungeKutta::backward_euler, 1),
                                      {RungeKutta::sdirk2, 2},
                                      {RungeKutta::explicit_3, 3},
                                      {RungeKutta::explicit_4, 4}}) {
    std::vector<double> errors;
    for (const unsigned int n_steps : {16, 32}) {
      Problem problem(*mesh, {Element::discontinuous_hexahedron, 1}, make_equation(Decay()), {{}, 1e-12});
      Vector<double> u = problem.zero();
      problem.interpolate(u, 1);
      for (unsigned int step = 0; step < n_steps; ++step)
        advance(problem, u, 1. / n_steps, scheme);
      errors.push_back(relative_error(problem, u, 0, [](const Point &) { return 0.5; }));
    }
    EXPECT_NEAR(std::log2(errors[0] / errors[1]), order, 0.3);
  }
}

TEST(Adaptivity, ASerialMeshIsRefinedWhereTheSolutionBends) {
  dealii::Triangulation<3> mesh;
  dealii::GridGenerator::hyper_cube(mesh);
  mesh.refine_global(2);
  Problem problem(mesh, {Element::hexahedron, 2}, make_equation(Poisson()));
  const auto pole = [](const Point &p) { return 1 / p.distance({-0.05, -0.05, -0.05}); };
  problem.fix(0, pole);
  Vector<double> u = problem.zero();
  problem.solve(u);
  const double first = relative_error(problem, u, 0, pole);
  for (unsigned int cycle = 0; cycle < 3; ++cycle) {
    problem.refine(mesh, u, problem.estimate_errors(u), 0.05, 0.1);
    problem.solve(u);
  }
  EXPECT_LT(relative_error(problem, u, 0, pole), first / 10);
  EXPECT_LT(mesh.n_active_cells(), 400);
}

} // namespace
} // namespace jiban
