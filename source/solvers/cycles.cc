#include "solvers/cycles.h"

#include "algorithms/additive_cycle.h"
#include "operators/short_messages.h"
#include "solvers/assembled_solver.h"
#include "solvers/chebyshev.h"
#include "solvers/direct_solver.h"
#include "solvers/fp21_jacobi.h"
#include "solvers/selective_cycle.h"

namespace jiban {

namespace {

/// Below this condition number of a level under block Jacobi, a short polynomial is solver enough.
constexpr double easy_below = 400;

/// What a rough solve by algebraic multigrid costs, in matrix-free products.
constexpr double amg_cost = 100;

/// A level with fewer needs none under it.
constexpr std::size_t few_unknowns = 500;

/// What the geometric levels make of a residual. Beyond these iterations, algebraic multigrid costs less.
constexpr double geometric_reduction = 0.1;
constexpr unsigned int most_geometric_iterations = 30;

/// Gives way to another solver for good, once the first needs too many iterations.
class Fallback : public Solver<float> {
public:
  using Maker = std::function<std::unique_ptr<Solver<float>>()>;

  Fallback(std::unique_ptr<Solver<float>> first, Maker second)
      : in_use(std::move(first)), make_other(std::move(second)) {}

  void set_weights(const Weights &weights) override { in_use->set_weights(current_weights = weights); }
  bool is_linear() const override { return false; }
  std::string description() const override { return in_use->description(); }

  unsigned int solve(Vector<float> &x, const Vector<float> &b, const double reduction) override {
    const unsigned int iterations = in_use->solve(x, b, reduction);
    if (!make_other || iterations <= most_geometric_iterations)
      return iterations;
    in_use = std::exchange(make_other, {})();
    in_use->set_weights(current_weights);
    return in_use->solve(x, b, reduction);
  }

private:
  std::unique_ptr<Solver<float>> in_use;
  Maker make_other;
  Weights current_weights;
};

} // namespace

const std::shared_ptr<const Operator<float>> &CycleBuilder::level(const unsigned int index) {
  if (!operators[index]) {
    operators[index] = hierarchy.make_level(index);
    if (settings.fp16_messages == true)
      shorten_messages(*operators[index]);
  }
  return operators[index];
}

std::shared_ptr<BlockJacobi<float>> CycleBuilder::make_jacobi(const unsigned int index) {
  const Operator<float> &matrix = *level(index);
  return settings.fp21_vectors == true && matrix.n_components() == 3
             ? make_fp21_jacobi(matrix)
             : std::make_shared<BlockJacobi<float>>(matrix);
}

std::unique_ptr<Solver<float>> CycleBuilder::make_jacobi_cg(const unsigned int index,
                                                            const IterationLimits &limits) {
  return std::make_unique<JacobiCg<float>>(*level(index), make_jacobi(index), limits);
}

double CycleBuilder::condition_number(const unsigned int index, const Weights &weights) {
  Chebyshev probe(*level(index), additive_cycle::polynomial_reduction);
  probe.set_weights(weights);
  return probe.condition_number();
}

std::unique_ptr<Solver<float>> CycleBuilder::make_geometric_solver(const unsigned int index,
                                                                   const unsigned int most_iterations) {
  if (!extension) {
    Hierarchy::Extension made = hierarchy.extend();
    extension = std::move(made.levels);
    to_extension = std::move(made.transfer);
  }
  if (!extension)
    return nullptr;
  const Hierarchy &further = *extension;
  std::vector<Multigrid::Level> levels;
  levels.push_back({level(index), nullptr, to_extension});
  for (unsigned int k = 0; levels.back().transfer; ++k) {
    levels.back().smoother =
        std::make_unique<Chebyshev>(*levels.back().matrix, ChebyshevPolynomial::smoothing);
    const std::shared_ptr<const Operator<float>> matrix = further.make_level(k);
    const bool is_last = k + 1 == further.n_levels() || matrix->partitioner()->size() < few_unknowns;
    levels.push_back({matrix, nullptr, is_last ? nullptr : further.make_transfer(k)});
  }
  const Operator<float> &last = *levels.back().matrix;
  levels.back().smoother = std::make_unique<JacobiCg<float>>(last, std::make_shared<BlockJacobi<float>>(last),
                                                             IterationLimits{100, 0.05, 0.05});
  return std::make_unique<ConjugateGradient<float>>(
      *level(index), std::make_unique<Multigrid>(std::move(levels), Multigrid::Scheme::multiplicative),
      IterationLimits{most_iterations, geometric_reduction, geometric_reduction});
}

std::unique_ptr<Solver<float>> CycleBuilder::make_coarse_solver(const unsigned int index,
                                                                const Weights &weights,
                                                                const double condition, const bool additive) {
  const double reduction = additive ? 0.1 : 0.01,
               of_polynomial = additive ? additive_cycle::polynomial_reduction : reduction;
  const Operator<float> &matrix = *level(index);
  if (settings.coarse_solver == CoarseSolver::direct)
    return std::make_unique<DirectSolver<float>>(matrix, settings.direct);
  if (settings.coarse_solver == CoarseSolver::cg)
    return make_jacobi_cg(index, {1000, reduction, reduction});
  if (settings.coarse_solver == CoarseSolver::automatic) {
    bool polynomial_serves = condition < easy_below;
    if (additive && weights.mass > 0) {
      const SelectiveCycle::Plan plan =
          SelectiveCycle::plan(matrix, weights, of_polynomial, settings.selective == false ? 0 : amg_cost,
                               settings.selective == true);
      if (plan.ratio)
        return std::make_unique<SelectiveCycle>(matrix, *plan.ratio, of_polynomial);
      polynomial_serves = polynomial_serves || plan.plain_cost < amg_cost;
    }
    if (polynomial_serves)
      return std::make_unique<Chebyshev>(matrix, of_polynomial);
  }
  const auto make_algebraic = [this, index, reduction] {
    return make_amg_solver(*level(index), hierarchy.rigid_modes(index), reduction);
  };
  if (settings.coarse_solver == CoarseSolver::amg)
    return make_algebraic();
  // An octree misses what is thinner than its boxes, such as a plate that bends.
  const bool is_trial = settings.coarse_solver == CoarseSolver::automatic;
  auto geometric = make_geometric_solver(index, is_trial ? most_geometric_iterations + 1 : 100);
  if (!geometric)
    return make_algebraic();
  return is_trial ? std::make_unique<Fallback>(std::move(geometric), make_algebraic) : std::move(geometric);
}

CycleBuilder::Result CycleBuilder::build(const Weights &weights) {
  const bool cascade = settings.method == Method::inner_cg;
  const bool additive =
      settings.cycle == Cycle::automatic ? weights.mass > 0 : settings.cycle == Cycle::additive;

  // Half precision carries a residual down by only two digits.
  const bool shortens = settings.fp16_messages == true && level(0)->partitioner()->n_mpi_processes() > 1;
  const IterationLimits limits{1000, shortens ? 1e-2 : additive_cycle::tightest, additive_cycle::loosest};
  const double reach = limits.tightest * (weights.mass > 0 ? 10 : 1000);

  unsigned int coarsest = hierarchy.n_levels() - 1;
  double condition = std::numeric_limits<double>::infinity();
  if (settings.coarse_solver == CoarseSolver::automatic) {
    for (unsigned int index = additive ? std::min(1U, coarsest) : coarsest; index <= coarsest; ++index)
      if (condition = condition_number(index, weights); condition < easy_below)
        coarsest = index;
    // The mass matrix of hexahedra alone has a higher condition number than that.
    const auto mass_dominates = [&] {
      return condition < additive_cycle::needless_below ||
             (condition < easy_below && weights.mass > 0 &&
              condition < 1.1 * condition_number(1, {weights.mass, 0, 0}));
    };
    const bool one_level = coarsest == 0 ? condition < easy_below : coarsest == 1 && mass_dominates();
    if (additive && one_level &&
        (coarsest == 0 || (settings.method == Method::automatic && settings.selective != true)))
      return {make_jacobi_cg(0, limits), reach};
  }

  const std::shared_ptr<BlockJacobi<float>> finest = make_jacobi(0);
  std::vector<Multigrid::Level> levels;
  for (unsigned int index = 0; index <= coarsest; ++index) {
    std::shared_ptr<Solver<float>> smoother;
    if (cascade && (index < coarsest || settings.coarse_solver == CoarseSolver::automatic))
      smoother =
          make_jacobi_cg(index, index == 0 ? IterationLimits{30, 0.1, 0.9} : IterationLimits{300, 0.3, 0.3});
    else if (index == coarsest)
      smoother = make_coarse_solver(index, weights, condition, additive);
    else if (additive)
      smoother = index == 0 ? finest : make_jacobi(index);
    else
      smoother = std::make_unique<Chebyshev>(*level(index), ChebyshevPolynomial::smoothing);
    levels.push_back(
        {level(index), std::move(smoother), index < coarsest ? hierarchy.make_transfer(index) : nullptr});
  }

  using Scheme = Multigrid::Scheme;
  auto cycle = std::make_unique<Multigrid>(std::move(levels), cascade    ? Scheme::cascade
                                                              : additive ? Scheme::additive
                                                                         : Scheme::multiplicative);
  if (cascade || !additive)
    return {std::move(cycle), 1};
  // Additive cycles are cheap and many, so the CG around them works in single precision too.
  if (coarsest > 0 && cycle->is_linear())
    return {std::make_unique<JacobiCg<float>>(*level(0), finest, limits, std::move(cycle)), reach};
  return {std::make_unique<ConjugateGradient<float>>(*level(0), std::move(cycle), limits), reach};
}

} // namespace jiban
