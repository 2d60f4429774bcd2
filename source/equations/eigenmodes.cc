#include "algorithms/spectrum.h"
#include "parallel/vector_operations.h"

#include <jiban/base/error.h>
#include <jiban/base/text.h>
#include <jiban/equations/eigenmodes.h>

#include <deal.II/lac/parpack_solver.h>

namespace jiban {

#ifdef DEAL_II_ARPACK_WITH_PARPACK

namespace {

struct LinearMap {
  std::function<Vector<double>(const Vector<double> &)> map;

  void vmult(Vector<double> &dst, const Vector<double> &src) const { assign(dst, 1, map(src)); }
};

} // namespace

std::vector<Eigenmode> lowest_modes(Problem &problem, const Vector<double> &u, const unsigned int count,
                                    const double shift) {
  const auto masses_of = [&](Vector<double> x) {
    problem.clear_fixed_entries(x);
    x = problem.product({1, 0, 0}, x);
    problem.clear_fixed_entries(x);
    return x;
  };
  std::array<Vector<double>, 2> noise = {problem.zero(), problem.zero()};
  for (unsigned int k = 0; k < 2; ++k) {
    const std::vector<float> entries =
        random_entries(u.locally_owned_size(), 2 * u.get_partitioner()->local_range().first + k);
    std::copy(entries.begin(), entries.end(), noise[k].begin());
  }
  problem.linearize({-shift, 0, 1}, u);
  const Vector<double> force = problem.jacobian_product(noise[0]);
  if (std::abs(dot(noise[1], force) - dot(noise[0], problem.jacobian_product(noise[1]))) >
      1e-5 * norm(force) * norm(noise[1]) / std::sqrt(u.size()))
    throw InputError("Eigenmodes need an equation whose Jacobian is symmetric.");

  // A few more modes keep Lanczos' method from missing one of several with the same eigenvalue.
  const Vector<double> start = masses_of(noise[0]);
  const unsigned int n_sought = count + 3, n_vectors = 2 * n_sought + 10;
  const double n_free =
      sum_entries(start, [x = start.begin()](const std::size_t i) { return x[i] != 0 ? 1. : 0.; });
  if (count == 0 || n_free <= n_vectors ||
      dealii::Utilities::MPI::min(u.locally_owned_size(), u.get_mpi_communicator()) == 0)
    throw InputError(concat("For ", count, " eigenmodes, a problem needs over ", n_vectors,
                            " unknowns with a mass, and some on each rank."));

  using Solver = dealii::PArpackSolver<Vector<double>>;
  dealii::SolverControl control(300, 1e-8);
  Solver solver(control, u.get_mpi_communicator(),
                Solver::AdditionalData(n_vectors, Solver::largest_magnitude, true, 3));
  solver.reinit(start);
  solver.set_shift(shift);
  solver.set_initial_vector(problem.solve_jacobian(start));
  std::vector<std::complex<double>> values(n_sought);
  std::vector<Vector<double>> shapes(n_sought, start);
  const LinearMap mass{masses_of},
      inverse{[&](const Vector<double> &x) { return problem.solve_jacobian(x); }};
  try {
    solver.solve(mass, mass, inverse, values, shapes, n_sought);
  } catch (const dealii::ExceptionBase &) {
    throw RunError(
        "ARPACK found no eigenmodes. Check that the mass is positive, and the shift below all eigenvalues.");
  }

  std::vector<Eigenmode> modes;
  modes.reserve(n_sought);
  for (unsigned int k = 0; k < n_sought; ++k)
    modes.push_back({values[k].real(), shapes[k]});
  std::sort(modes.begin(), modes.end(),
            [](const Eigenmode &a, const Eigenmode &b) { return a.eigenvalue < b.eigenvalue; });
  modes.resize(count);
  return modes;
}

#else

std::vector<Eigenmode> lowest_modes(Problem &, const Vector<double> &, unsigned int, double) {
  throw InputError("Eigenmodes need a deal.II that was built with PARPACK.");
}

#endif

} // namespace jiban
