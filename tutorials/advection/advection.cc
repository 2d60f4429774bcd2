// A puff drifts and spreads, on discontinuous elements with an upwind flux. README.md has the introduction
// and the results.

#include <jiban/equations/schemes.h>
#include <jiban/mesh/ground_mesh.h>
#include <jiban/output/snapshots.h>
#include <jiban/study/common_parameters.h>
#include <jiban/study/program.h>

using namespace jiban;

// The equation is d/dt mass + div convection - div flux = 0. The library adds the interior-penalty terms of
// the flux. What the convection carries across a face is for the program to say.
struct Transport {
  static constexpr unsigned int n_components = 1;

  template <typename Real>
  Values<Real, 1> mass(const At &, const Values<Real, 1> &u, const Gradients<Real, 1> &) const {
    return u;
  }

  template <typename Real>
  Gradients<Real, 1> flux(const At &, const Values<Real, 1> &, const Gradients<Real, 1> &g) const {
    return {{{diffusivity * g[0][0], diffusivity * g[0][1], diffusivity * g[0][2]}}};
  }

  template <typename Real>
  Gradients<Real, 1> convection(const At &, const Values<Real, 1> &u) const {
    return {{{wind[0] * u[0], wind[1] * u[0], wind[2] * u[0]}}};
  }

  // The upwind side gives the value.
  template <typename Real>
  Values<Real, 1> numerical_flux(const At &at, const Values<Real, 1> &inner,
                                 const Values<Real, 1> &outer) const {
    const double outward = wind[0] * at.normal[0] + wind[1] * at.normal[1] + wind[2] * at.normal[2];
    return {outward * (outward > 0 ? inner[0] : outer[0])};
  }

  dealii::Point<3> wind{0.4, 0.3, 0.2};
  double diffusivity = 1e-4;
};

int main(int argc, char **argv) {
  Transport transport;
  unsigned int degree = 2, n_boxes = 8;
  RungeKutta scheme = RungeKutta::explicit_4;
  Parameters parameters;
  parameters.add_count("Puff/Degree", degree, {1, 8}, "Of the elements.");
  parameters.add_count("Puff/Boxes", n_boxes, {1, 64}, "Along each edge of the cube.");
  parameters.add_choice("Puff/Steps", scheme, "explicit",
                        {{"explicit", RungeKutta::explicit_4}, {"implicit", RungeKutta::sdirk2}},
                        "Explicit ones invert only the mass of each cell.");

  const Program program{"advection", "Lets a puff drift through a cube.", false};
  return run_program(argc, argv, program, parameters, [&](const Invocation &run) {
    const Discretization discretization{Element::discontinuous_hexahedron, degree};
    const auto mesh =
        make_mesh(LayeredGrid({1, 1}, {{1, 1. / n_boxes}}), discretization.element, run.communicator);
    Problem problem(*mesh, discretization, make_equation(transport));

    const auto puff = [&](const dealii::Point<3> &p, const double time) {
      const double first = 0.01, variance = first + 2 * transport.diffusivity * time;
      const dealii::Point<3> centre = dealii::Point<3>(0.3, 0.35, -0.6) + time * transport.wind;
      return std::pow(first / variance, 1.5) * std::exp(-p.distance_square(centre) / (2 * variance));
    };
    // The numerical flux takes these values where the wind blows in.
    for (const auto id : {boundary::surface, boundary::base, boundary::side})
      problem.set_outer_values(id, puff);
    Vector<double> u = problem.zero();
    problem.interpolate(u, puff);

    // Explicit steps are stable while they are below 2.7 over the highest rate of the wind and the diffusion.
    const double steepness = n_boxes * (degree + 1) * (degree + 2),
                 rate = steepness * (0.9 + 18 * transport.diffusivity * steepness * (degree + 1));
    const auto n_steps = static_cast<unsigned int>(std::ceil(rate / 2.5));
    unsigned int iterations = 0;
    for (unsigned int step = 0; step < n_steps; ++step)
      iterations += advance(problem, u, 1. / n_steps, scheme);

    const unsigned int n_ranks = dealii::Utilities::MPI::n_mpi_processes(run.communicator);
    const ResultsFolder folder("output/puff", Snapshots::file_names(1, n_ranks), {}, true, run.communicator);
    folder.open();
    Snapshots(problem.space(), folder).write(problem.time(), {{"concentration", u}});
    run.log << discretization.name() << ": " << u.size() << " unknowns, " << n_steps << " steps, "
            << iterations / n_steps << " iterations a step, L2 error "
            << l2_distance(problem.space(), u, [&](const dealii::Point<3> &p) { return puff(p, 1); }) << '\n';
  });
}
