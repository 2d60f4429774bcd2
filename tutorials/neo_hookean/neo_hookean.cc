// A rubber bar is stretched and twisted. README.md has the introduction and the results.

#include <jiban/equations/problem.h>
#include <jiban/mesh/ground_mesh.h>
#include <jiban/output/snapshots.h>
#include <jiban/study/common_parameters.h>
#include <jiban/study/program.h>

using namespace jiban;

// The equation is -div flux = 0, and the flux is the first Piola-Kirchhoff stress. It is a template because
// the library also calls it with dual numbers, from which it gets the Jacobian.
struct NeoHookean {
  static constexpr unsigned int n_components = 3;

  template <typename Real>
  Gradients<Real, 3> flux(const At &, const Values<Real, 3> &, Gradients<Real, 3> f) const {
    for (unsigned int i = 0; i < 3; ++i)
      f[i][i] += 1;
    Gradients<Real, 3> cofactors, stress;
    for (unsigned int k = 0; k < 9; ++k) {
      const unsigned int a = (k / 3 + 1) % 3, b = (k / 3 + 2) % 3, x = (k + 1) % 3, y = (k + 2) % 3;
      cofactors[k / 3][k % 3] = f[a][x] * f[b][y] - f[a][y] * f[b][x];
    }
    const Real volume = f[0][0] * cofactors[0][0] + f[0][1] * cofactors[0][1] + f[0][2] * cofactors[0][2];
    const Real pressure = (lambda * std::log(volume) - mu) / volume;
    for (unsigned int k = 0; k < 9; ++k)
      stress[k / 3][k % 3] = mu * f[k / 3][k % 3] + pressure * cofactors[k / 3][k % 3];
    return stress;
  }

  double lambda = 2e6, mu = 1e6;
};

int main(int argc, char **argv) {
  Discretization discretization;
  unsigned int n_boxes = 4, n_steps = 4;
  double turn = 90;
  Parameters parameters;
  declare(parameters, discretization);
  parameters.add_count("Bar/Boxes", n_boxes, {1, 64}, "Across the bar.");
  parameters.add_count("Bar/Steps", n_steps, {1, 1000}, "In which the load is applied.");
  parameters.add_number("Bar/Turn", turn, {0, 720}, "Of the top, in degrees.");

  const Program program{"neo_hookean", "Stretches and twists a rubber bar.", false};
  return run_program(argc, argv, program, parameters, [&](const Invocation &run) {
    const auto mesh =
        make_mesh(LayeredGrid({1, 1}, {{2, 1. / n_boxes}}), discretization.element, run.communicator);
    const NeoHookean rubber;
    Problem problem(*mesh, discretization, make_equation(rubber));

    // The time counts the load. The base is clamped, and the top turns and rises by half a metre.
    problem.fix(boundary::base);
    problem.fix(boundary::surface, [&](const dealii::Point<3> &p, const double time) {
      const double angle = time * turn * M_PI / 180, x = p[0] - 0.5, y = p[1] - 0.5;
      return dealii::Point<3>((std::cos(angle) - 1) * x - std::sin(angle) * y,
                              std::sin(angle) * x + (std::cos(angle) - 1) * y, time / 2);
    });

    const unsigned int n_ranks = dealii::Utilities::MPI::n_mpi_processes(run.communicator);
    const ResultsFolder folder("output/bar", Snapshots::file_names(n_steps, n_ranks), {}, true,
                               run.communicator);
    Snapshots snapshots(problem.space(), folder);
    folder.open();

    // Any pointwise quantity can be averaged over the cells, or integrated over the mesh.
    const auto axial_stress = [&](const At &at, const auto &u, const auto &g) {
      return rubber.flux(at, u, g)[2][2];
    };
    Vector<double> u = problem.zero();
    for (unsigned int step = 1; step <= n_steps; ++step) {
      problem.set_time(1. * step / n_steps);
      const Convergence convergence = problem.solve(u);
      run.log << "step " << step << ", " << convergence.iterations << " iterations, residuals";
      for (const double residual : convergence.residuals)
        run.log << ' ' << residual;
      run.log << '\n';
      snapshots.write(problem.time(), {{"displacement", u}},
                      {{"axial stress", problem.cell_means<3>(u, axial_stress)}});
    }
    run.log << discretization.name() << ": " << u.size() << " unknowns, axial force "
            << problem.integrate<3>(u, axial_stress)[0] / 2 << " N\n";
  });
}
