#include "solvers/selective_cycle.h"

#include "parallel/vector_operations.h"

#include <jiban/base/text.h>

namespace jiban {

namespace {

/// Every rank factorises the region, which then takes a few seconds at most.
constexpr double largest_region = 60000;

/// A substitution works through this many entries of the factor while a product does one unknown.
constexpr double entries_per_product = 30;

/// The condition number under block Jacobi, over the largest ratio.
constexpr double condition_per_ratio = 0.7;

/// No factor has fewer entries for each unknown.
constexpr double fewest_entries = 20;

/// By owned node, and zero where that is constrained.
std::vector<double> ratios_to_mass(const Operator<float> &matrix, const Weights &weights) {
  const auto whole = matrix.block_diagonal(weights), mass = matrix.block_diagonal({weights.mass, 0, 0});
  const unsigned int n = whole.size();
  std::vector<double> ratios(whole[0].locally_owned_size() / n);
  for (unsigned int node = 0; node < ratios.size(); ++node)
    for (unsigned int c = 0; c < n; ++c)
      if (const double inertia = mass[c].local_element(n * node + c); inertia > 0)
        ratios[node] += whole[c].local_element(n * node + c) / (n * inertia);
  return ratios;
}

std::vector<unsigned int> nodes_above(const std::vector<double> &ratios, const double ratio) {
  std::vector<unsigned int> nodes;
  for (unsigned int node = 0; node < ratios.size(); ++node)
    if (ratios[node] > ratio)
      nodes.push_back(node);
  return nodes;
}

} // namespace

SelectiveCycle::Plan SelectiveCycle::plan(const Operator<float> &matrix, const Weights &weights,
                                          const double reduction, const double most, const bool insists) {
  namespace mpi = dealii::Utilities::MPI;
  MPI_Comm communicator = matrix.partitioner()->get_mpi_communicator();
  // Lanczos' method would miss the few low modes of a stiff island, and the ratios do not.
  const auto polynomial_cost = [&](const double ratio) {
    return ChebyshevPolynomial::degree_for(std::max(2., condition_per_ratio * ratio), reduction) - 1.;
  };
  // Products are shared among the cores, and the two substitutions are not.
  const double cost_per_entry =
      2. * mpi::sum(thread_count(), communicator) / (entries_per_product * matrix.partitioner()->size());
  const std::vector<double> ratios = ratios_to_mass(matrix, weights);
  const double highest =
      mpi::max(ratios.empty() ? 0 : *std::max_element(ratios.begin(), ratios.end()), communicator);

  Plan best{polynomial_cost(highest), std::nullopt};
  double lowest_cost = insists ? HUGE_VAL : std::min(most, best.plain_cost);
  double exact = 0, ordered_size = 0;
  for (int exponent = std::ilogb(std::max(highest, 1.)); exponent >= 0; --exponent) {
    const double ratio = std::ldexp(1, exponent), products = polynomial_cost(ratio) + 2;
    std::vector<unsigned int> nodes = nodes_above(ratios, ratio);
    const double size = matrix.n_components() * mpi::sum(nodes.size(), communicator);
    if (size > largest_region)
      break;
    // A larger region has a larger factor, and ordering it takes time.
    if (size == 0 || products + std::max(exact, fewest_entries * size * cost_per_entry) >= lowest_cost)
      continue;
    if (size > 1.02 * ordered_size) {
      ordered_size = size;
      exact = RegionSolver(matrix, weights, std::move(nodes)).n_factor_entries() * cost_per_entry;
    }
    if (products + exact < lowest_cost) {
      lowest_cost = products + exact;
      best.ratio = ratio;
    }
  }
  return best;
}

SelectiveCycle::SelectiveCycle(const Operator<float> &matrix, const double ratio, const double reduction)
    : matrix(matrix), ratio(ratio), outside(matrix, reduction), residual(matrix.partitioner()),
      correction(residual) {}

void SelectiveCycle::set_weights(const Weights &weights) {
  current_weights = weights;
  outside.set_weights(weights);
  inside.reset();
  const std::vector<unsigned int> nodes = nodes_above(ratios_to_mass(matrix, weights), ratio);
  if (dealii::Utilities::MPI::sum(nodes.size(), residual.get_mpi_communicator()) == 0)
    return;
  const bool positive = inside.emplace(matrix, weights, nodes).factorize();
  if (dealii::Utilities::MPI::min(int(positive), residual.get_mpi_communicator()) == 1)
    outside.leave_out(nodes);
  else
    inside.reset();
}

unsigned int SelectiveCycle::solve(Vector<float> &x, const Vector<float> &b, const double reduction) {
  if (!inside)
    return outside.solve(x, b, reduction);
  set_zero(x);
  inside->add_solution(x, b);
  assign(residual, 1, b);
  matrix.add_product(-current_weights, residual, x);
  outside.solve(correction, residual, reduction);
  add(x, 1, correction);
  matrix.add_product(-current_weights, residual, correction);
  inside->add_solution(x, residual);
  return 1;
}

std::string SelectiveCycle::description() const {
  return concat("selective: exact on ", inside ? inside->n_unknowns() : 0, " unknowns, ",
                outside.description());
}

} // namespace jiban
