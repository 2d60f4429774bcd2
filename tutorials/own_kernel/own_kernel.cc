// An operator written with deal.II's FEEvaluation, under Jiban's multigrid. README.md has the introduction
// and the results.

// This header comes first, as it widens deal.II's lanes.
#include <jiban/operators/own_kernel.h>

#include <jiban/base/stopwatch.h>
#include <jiban/mesh/ground_mesh.h>
#include <jiban/solvers/linear_problem.h>
#include <jiban/study/program.h>

using namespace jiban;

// The operator of -div (a grad u), with a coefficient a that varies. The function is a template because the
// multigrid's levels have lower degrees, and work in single precision.
struct Diffusion {
  static constexpr unsigned int n_components = 1, degree = 2;

  // The library reads the DoF values before this call, and adds them to the result after it.
  template <typename Cells>
  void on_cells(Cells &cells, const Weights &weights) const {
    using Number = typename Cells::number_type;
    cells.evaluate(dealii::EvaluationFlags::gradients);
    for (unsigned int q = 0; q < cells.n_q_points; ++q) {
      const auto coefficient = Number(1) + cells.quadrature_point(q).square();
      cells.submit_gradient(Number(weights.stiffness) * coefficient * cells.get_gradient(q), q);
    }
    cells.integrate(dealii::EvaluationFlags::gradients);
  }
};

int main(int argc, char **argv) {
  unsigned int n_boxes = 16;
  Parameters parameters;
  parameters.add_count("Cube/Boxes", n_boxes, {1, 128}, "Along each edge.");

  const Program program{"own_kernel", "Solves with a kernel of the program's own.", false, false};
  return run_program(argc, argv, program, parameters, [&](const Invocation &run) {
    const Discretization discretization{Element::hexahedron, Diffusion::degree};
    const auto mesh =
        make_mesh(LayeredGrid({1, 1}, {{1, 1. / n_boxes}}), discretization.element, run.communicator);

    // The model takes the place of one with a law. The diagonal, the levels and the transfers follow from it.
    LinearProblem problem(*mesh, discretization,
                          make_model(Diffusion(), {{boundary::surface, boundary::base, boundary::side}, {}}));

    const dealii::Point<3> wave(3, 2, 1);
    const auto exact = [&](const dealii::Point<3> &p) { return std::sin(wave * p); };
    const auto source = [&](const dealii::Point<3> &p) {
      return (1 + p.square()) * wave.square() * exact(p) - 2 * (wave * p) * std::cos(wave * p);
    };
    Vector<double> u(problem.space().partitioner());
    problem.set_boundary_values(u, exact);
    const unsigned int iterations = problem.solve({0, 0, 1}, u, integrate_load(problem.space(), source));

    constexpr unsigned int n_products = 20;
    const Stopwatch clock;
    for (unsigned int k = 0; k < n_products; ++k)
      problem.product({0, 0, 1}, u);
    const double speed = n_products * u.size() / clock.elapsed();

    print_levels(run.log, problem.solver().levels());
    run.log << u.size() << " unknowns, " << Wide<double>::size() << " lanes, " << speed / 1e6
            << " million DoF/s, " << iterations << " iterations, L2 error "
            << l2_distance(problem.space(), u, exact) << '\n';
  });
}
