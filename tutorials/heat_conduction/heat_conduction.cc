// Heat conduction on tetrahedra, hexahedra and discontinuous hexahedra. README.md has the introduction and
// the results.

#include <jiban/mesh/ground_mesh.h>
#include <jiban/output/snapshots.h>
#include <jiban/solvers/linear_problem.h>
#include <jiban/study/common_parameters.h>
#include <jiban/study/summary.h>

using namespace jiban;

// The equation is mass(du/dt) - div flux(grad u) = f. These two pointwise functions are all that the library
// needs of it. They are templates because the multigrid works in single precision.
struct Conduction {
  static constexpr unsigned int n_components = 1;
  static constexpr bool uses_position = false;

  template <typename Real>
  Values<Real, 1> mass(const Place<Real> &, const Values<Real, 1> &u) const {
    return u;
  }

  template <typename Real>
  Gradients<Real, 1> flux(const Place<Real> &, const Gradients<Real, 1> &g) const {
    const Real k = conductivity;
    return {{{k * g[0][0], k * g[0][1], k * g[0][2]}}};
  }

  double conductivity = 0.1;
};

int main(int argc, char **argv) {
  // A declared variable can be set in a parameter file or with --set, and is checked when it is read.
  Discretization discretization;
  SolverSettings solver;
  Conduction conduction;
  unsigned int n_boxes = 8, n_steps = 20;
  Parameters parameters;
  declare(parameters, discretization);
  declare(parameters, solver);
  parameters.add_number("Heat/Conductivity", conduction.conductivity, {1e-3, 1}, "Over the heat capacity.");
  parameters.add_count("Heat/Boxes", n_boxes, {1, 64}, "Along each edge of the cube.");
  parameters.add_count("Heat/Steps", n_steps, {1, 1000}, "Until the time 1.");

  const Program program{"heat_conduction", "Lets a warm cube cool down.", false};
  return run_program(argc, argv, program, parameters, [&](const Invocation &run) {
    // The temperature is held on the base and the sides. Nothing is said of the surface, so it insulates.
    const auto mesh =
        make_mesh(LayeredGrid({1, 1}, {{1, 1. / n_boxes}}), discretization.element, run.communicator);
    LinearProblem problem(*mesh, discretization,
                          {make_law(conduction), {{boundary::base, boundary::side}, {}}}, solver);

    // One mode decays towards a steady gradient. The initial values include those on the boundary, and
    // solve() keeps these.
    double time = 0;
    const auto exact = [&](const dealii::Point<3> &p) {
      const double mode = std::sin(M_PI * p[0]) * std::sin(M_PI * p[1]) * std::cos(M_PI / 2 * p[2]);
      return 10 + p[0] + mode * std::exp(-2.25 * M_PI * M_PI * conduction.conductivity * time);
    };
    Vector<double> u = interpolate(problem.space(), exact);

    const unsigned int n_ranks = dealii::Utilities::MPI::n_mpi_processes(run.communicator);
    const ResultsFolder folder("output/heat", Snapshots::file_names(n_steps, n_ranks), {}, true,
                               run.communicator);
    Snapshots snapshots(problem.space(), folder);
    folder.open();

    // Crank-Nicolson: (M / dt + K / 2) u_new = (M / dt - K / 2) u_old. The weights are those of M, C and K.
    const double dt = 1. / n_steps;
    unsigned int iterations = 0;
    for (unsigned int step = 1; step <= n_steps; ++step) {
      iterations += problem.solve({1 / dt, 0, 0.5}, u, problem.product({1 / dt, 0, -0.5}, u));
      time = step * dt;
      snapshots.write(time, {{"temperature", u}});
    }

    print_levels(run.log, problem.solver().levels());
    run.log << discretization.name() << ": " << u.size() << " unknowns, " << iterations / n_steps
            << " iterations a step, L2 error " << l2_distance(problem.space(), u, exact) << '\n';
  });
}
