#include "benchmarks.h"

#include <jiban/base/stopwatch.h>
#include <jiban/equations/problem.h>
#include <jiban/mesh/ground_mesh.h>
#include <jiban/mesh/named_mesh.h>
#include <jiban/solvers/linear_problem.h>

#include <boost/format.hpp>

namespace jiban {

namespace {

struct MinimalSurface {
  static constexpr unsigned int n_components = 1;

  template <typename Real>
  Gradients<Real, 1> flux(const At &, const Values<Real, 1> &, const Gradients<Real, 1> &g) const {
    const auto &[x, y, z] = g[0];
    const Real factor = 1 / std::sqrt(1 + x * x + y * y + z * z);
    return {{{factor * x, factor * y, factor * z}}};
  }
};

/// Linear in Green's strain, with both of Lame's constants one.
struct SaintVenant {
  static constexpr unsigned int n_components = 3;

  template <typename Real>
  Gradients<Real, 3> flux(const At &, const Values<Real, 3> &, const Gradients<Real, 3> &g) const {
    Gradients<Real, 3> second, first;
    for (unsigned int i = 0; i < 3; ++i)
      for (unsigned int j = 0; j <= i; ++j)
        second[i][j] = second[j][i] =
            g[i][j] + g[j][i] + g[0][i] * g[0][j] + g[1][i] * g[1][j] + g[2][i] * g[2][j];
    const Real pressure = (second[0][0] + second[1][1] + second[2][2]) / 2;
    for (unsigned int i = 0; i < 3; ++i)
      second[i][i] += pressure;
    for (unsigned int i = 0; i < 3; ++i)
      for (unsigned int j = 0; j < 3; ++j)
        first[i][j] = second[i][j] + g[i][0] * second[0][j] + g[i][1] * second[1][j] + g[i][2] * second[2][j];
    return first;
  }
};

} // namespace

// Each problem is solved twice, and the second time finds its multigrid set up.
void benchmark_newton(const Invocation &invocation, const unsigned int boxes_per_edge) {
  invocation.log << boost::format("%-22s %9s %7s %11s %19s %19s %13s\n") % "" % "unknowns" % "steps" %
                        "iterations" % "s a step: first, next" % "linear: first, next" % "ratios";
  for (const Element element : {Element::tetrahedron, Element::hexahedron, Element::discontinuous_hexahedron})
    for (const bool is_solid : {false, true}) {
      const Discretization discretization{element, 2};
      const auto mesh =
          make_mesh(LayeredGrid({1, 1}, {{1, 1. / boxes_per_edge}}), element, invocation.communicator);
      const auto values = [&](const dealii::Point<3> &p) {
        return (1 + p[2]) * (is_solid ? 0.1 : 0.4) *
               dealii::Point<3>(std::sin(3 * p[0] + p[1]), std::cos(2 * p[0]), 1 + p[1]);
      };
      std::array<double, 2> of_linear{}, of_step{};
      Stopwatch clock;
      LinearProblem linear(*mesh, discretization,
                           {is_solid ? make_elastic_law({{1, 1, 1}}) : make_identity_law(1),
                            {{boundary::surface, boundary::base}, {}}});
      for (double &seconds : of_linear) {
        Vector<double> u(linear.space().partitioner()), load(u);
        linear.set_boundary_values(u, values);
        linear.solve({0, 0, 1}, u, load);
        seconds = clock.lap();
      }
      Problem problem(*mesh, discretization,
                      is_solid ? make_equation(SaintVenant()) : make_equation(MinimalSurface()));
      for (const auto id : {boundary::surface, boundary::base})
        if (is_solid)
          problem.fix(id, values);
        else
          problem.fix(id, [&](const dealii::Point<3> &p) { return values(p)[0]; });
      Convergence convergence;
      for (double &seconds : of_step) {
        Vector<double> u = problem.zero();
        convergence = problem.solve(u);
        seconds = clock.lap() / convergence.newton_steps();
      }
      invocation.log << boost::format("%-22s %9d %7d %11d %10.3f %10.3f %9.3f %9.3f %6.2f %6.2f") %
                            (discretization.name() + (is_solid ? ", solid" : ", minimal surface")) %
                            problem.zero().size() % convergence.newton_steps() % convergence.iterations %
                            of_step[0] % of_step[1] % of_linear[0] % of_linear[1] %
                            (of_step[0] / of_linear[0]) % (of_step[1] / of_linear[1])
                     << std::endl;
    }
}

void benchmark_graded(const Invocation &invocation, const std::filesystem::path &file) {
  const NamedMesh mesh(file, invocation.communicator);
  invocation.log << boost::format("%-22s %9s %11s %10s %9s\n") % "" % "unknowns" % "iterations" %
                        "set-up (s)" % "solve (s)";
  for (const bool is_solid : {false, true})
    for (const CoarseSolver coarse : {CoarseSolver::geometric, CoarseSolver::amg}) {
      const Body body(*mesh.cells, {mesh.element, 2},
                      {is_solid ? make_elastic_law(std::vector(mesh.volumes.size(), Material{1, 1, 1}))
                                : make_identity_law(1),
                       {{mesh.boundary("far")}, {}}});
      Vector<double> load = interpolate(body.space(),
                                        [](const dealii::Point<3> &p) {
                                          return dealii::Point<3>(1, std::cos(p[0] / p.norm()), 1);
                                        }),
                     u(load);
      Stopwatch clock;
      const auto solver = make_solver(body, {Method::multigrid, Cycle::automatic, coarse});
      solver->set_weights({0, 0, 1});
      const double set_up = clock.lap();
      const unsigned int iterations = solver->solve(u, load, 1e-8);
      invocation.log << boost::format("%-22s %9d %11d %10.2f %9.2f") %
                            concat(is_solid ? "Elasticity, " : "Laplace, ",
                                   coarse == CoarseSolver::amg ? "AMG" : "octree") %
                            u.size() % iterations % set_up % clock.elapsed()
                     << std::endl;
    }
}

} // namespace jiban
