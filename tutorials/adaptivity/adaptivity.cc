// A mesh follows a narrow heat source. README.md has the introduction and the results.

#include <jiban/equations/problem.h>
#include <jiban/mesh/ground_mesh.h>
#include <jiban/output/snapshots.h>
#include <jiban/study/common_parameters.h>
#include <jiban/study/program.h>

using namespace jiban;

// The equation is -div flux = source, with a conductivity that grows with the temperature. The source is a
// coefficient: a number that each quadrature point stores, so that its formula is evaluated only once.
struct Conduction {
  static constexpr unsigned int n_components = 1, n_coefficients = 1;

  template <typename Real>
  Gradients<Real, 1> flux(const At &, const Values<Real, 1> &u, const Gradients<Real, 1> &g) const {
    const Real k = std::exp(u[0]);
    return {{{k * g[0][0], k * g[0][1], k * g[0][2]}}};
  }

  template <typename Real>
  Values<Real, 1> source(const At &at, const Values<Real, 1> &, const Gradients<Real, 1> &) const {
    return {at.coefficients[0]};
  }
};

int main(int argc, char **argv) {
  Discretization discretization{Element::hexahedron, 2};
  unsigned int n_cycles = 6;
  double share = 0.1;
  Parameters parameters;
  parameters.add_count("Mesh/Degree", discretization.degree, {1, 8}, "Of the hexahedra.");
  parameters.add_count("Mesh/Cycles", n_cycles, {1, 20}, "How often to solve.");
  parameters.add_number("Mesh/Refined share", share, {0, 1},
                        "Of the cells, in each cycle. 1 refines them all.");

  const Program program{"adaptivity", "Refines a mesh around a heat source.", false};
  return run_program(argc, argv, program, parameters, [&](const Invocation &run) {
    const auto mesh = make_mesh(LayeredGrid({1, 1}, {{1, 0.25}}), discretization.element, run.communicator);
    Problem problem(*mesh, discretization, make_equation(Conduction()));

    // exp(u) solves Poisson's equation, here with Plummer's softened pole.
    constexpr double width = 0.03;
    const auto softened = [&](const dealii::Point<3> &p) {
      return std::hypot(p.distance({0.3, 0.4, -0.45}), width);
    };
    const auto exact = [&](const dealii::Point<3> &p) { return std::log(1 + 0.1 / softened(p)); };
    problem.set_coefficient(
        0, [&](const dealii::Point<3> &p) { return 0.3 * width * width / std::pow(softened(p), 5); });
    for (const auto id : {boundary::surface, boundary::base, boundary::side})
      problem.fix(id, exact);

    const unsigned int n_ranks = dealii::Utilities::MPI::n_mpi_processes(run.communicator);
    const ResultsFolder folder("output/source", Snapshots::file_names(n_cycles, n_ranks), {}, true,
                               run.communicator);
    Snapshots snapshots(problem.space(), folder);
    folder.open();

    Vector<double> u = problem.zero();
    for (unsigned int cycle = 0; cycle < n_cycles; ++cycle) {
      // The solution moves to the new mesh, where it is the first guess. So would a state.
      if (cycle > 0)
        problem.refine(*mesh, u, problem.estimate_errors(u), share, 0);
      const Convergence convergence = problem.solve(u);
      snapshots.set_space(problem.space());
      snapshots.write(cycle, {{"temperature", u}});
      run.log << "cycle " << cycle << ": " << u.size() << " unknowns, " << convergence.newton_steps()
              << " steps, " << convergence.iterations << " iterations, L2 error "
              << l2_distance(problem.space(), u, exact) << '\n';
    }
  });
}
