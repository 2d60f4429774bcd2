// Biot's equations for a loaded layer of clay, as one system. README.md has the introduction and the results.

#include <jiban/equations/schemes.h>
#include <jiban/mesh/ground_mesh.h>
#include <jiban/output/snapshots.h>
#include <jiban/study/common_parameters.h>
#include <jiban/study/program.h>

using namespace jiban;

// The components are the displacement and then the pore pressure, in SI units. The equation is
// d/dt mass - div flux = 0, and only the water's volume has a rate: the skeleton is in equilibrium.
struct Biot {
  static constexpr unsigned int n_components = 4;

  template <typename Real>
  Values<Real, 4> mass(const At &, const Values<Real, 4> &, const Gradients<Real, 4> &g) const {
    return {0, 0, 0, g[0][0] + g[1][1] + g[2][2]};
  }

  template <typename Real>
  Gradients<Real, 4> flux(const At &, const Values<Real, 4> &u, const Gradients<Real, 4> &g) const {
    Gradients<Real, 4> result;
    for (unsigned int i = 0; i < 3; ++i) {
      for (unsigned int j = 0; j < 3; ++j)
        result[i][j] = mu * (g[i][j] + g[j][i]);
      result[i][i] += lambda * (g[0][0] + g[1][1] + g[2][2]) - u[3];
      result[3][i] = mobility * g[3][i];
    }
    return result;
  }

  double lambda = 3e6, mu = 2e6, mobility = 1e-12;
};

int main(int argc, char **argv) {
  Discretization discretization;
  unsigned int n_boxes = 8, n_steps = 20;
  Parameters parameters;
  declare(parameters, discretization);
  parameters.add_count("Clay/Boxes", n_boxes, {1, 64}, "Along each edge of the block.");
  parameters.add_count("Clay/Steps", n_steps, {1, 1000}, "Until the time factor 0.2.");

  const Program program{"consolidation", "Lets a loaded layer of clay consolidate.", false};
  return run_program(argc, argv, program, parameters, [&](const Invocation &run) {
    constexpr double depth = 10, load = 1e5;
    const auto mesh = make_mesh(LayeredGrid({depth, depth}, {{depth, depth / n_boxes}}),
                                discretization.element, run.communicator);

    // The pressure has one degree less than the displacement, which keeps it stable while the clay is
    // undrained.
    const Biot clay;
    Problem problem(*mesh, discretization, make_equation(clay),
                    {{{3, discretization.degree}, {1, discretization.degree - 1}}});
    problem.fix(boundary::base, 0, {0, 1, 2});
    problem.fix(boundary::side, 0, {0, 1});
    problem.fix(boundary::surface, 0, {3});
    problem.add_traction(boundary::surface, -load, {2});

    const unsigned int n_ranks = dealii::Utilities::MPI::n_mpi_processes(run.communicator);
    const ResultsFolder folder("output/clay", Snapshots::file_names(n_steps, n_ranks), {}, true,
                               run.communicator);
    Snapshots snapshots(problem.space(0), folder);
    folder.open();

    const double time_factor = 0.2,
                 end = time_factor * depth * depth / (clay.mobility * (clay.lambda + 2 * clay.mu));
    Vector<double> u = problem.zero();
    unsigned int iterations = 0;
    for (unsigned int step = 0; step < n_steps; ++step) {
      iterations += advance(problem, u, end / n_steps, RungeKutta::sdirk2);
      snapshots.write(problem.time(), {{"displacement", problem.field(u, 0)},
                                       {"pressure", problem.space(1), problem.field(u, 1)}});
    }

    const auto terzaghi = [&](const dealii::Point<3> &p) {
      double sum = 0;
      for (unsigned int k = 0; k < 20; ++k) {
        const double m = M_PI * (k + 0.5);
        sum += 2 * load / m * std::sin(-m * p[2] / depth) * std::exp(-m * m * time_factor);
      }
      return sum;
    };
    const Space &space = problem.space(1);
    run.log << discretization.name() << ": " << u.size() << " unknowns, " << iterations / (2 * n_steps)
            << " iterations a solve, relative error "
            << l2_distance(space, problem.field(u, 1), terzaghi) /
                   l2_distance(space, problem.field(problem.zero(), 1), terzaghi)
            << '\n';
  });
}
