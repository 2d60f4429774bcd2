#include "solvers/jacobi_cg.h"

namespace jiban {

template <typename Number>
void JacobiLoops<Number>::pose(const Method &chosen, Vector<Number> &solution, const Vector<Number> &load) {
  if (residual.size() == 0)
    allocate_like(load, residual, direction, product);
  if (chosen.jacobi != method.jacobi)
    store = chosen.jacobi->make_store();
  method = chosen;
  x = &solution;
  b = &load;
}

template <typename Number>
double JacobiLoops<Number>::start() {
  return sum_entries(residual, [x = x->begin(), b = b->begin(), r = residual.begin(), p = direction.begin(),
                                q = product.begin()](const std::size_t i) {
    const Number value = b[i];
    r[i] = value;
    x[i] = p[i] = q[i] = 0;
    return value * value;
  });
}

template <typename Number>
CgProducts JacobiLoops<Number>::lower(const double alpha, const double size, const double goal) {
  std::array<double, 2> sums =
      sum_pieces<2>(residual, [&, step = Number(alpha)](const std::size_t begin, const std::size_t end) {
        Number *r = residual.begin() + begin, *q = product.begin() + begin;
        const double square = sum_over(0, end - begin, [=](const std::size_t i) {
          const Number value = r[i] - step * q[i];
          r[i] = value;
          return value * value;
        });
        method.jacobi->apply(begin, end, r, q);
        const double rho = sum_over(0, end - begin, [=](const std::size_t i) { return r[i] * q[i]; });
        if (store) {
          store->store(begin, end, q);
          std::fill_n(q, end - begin, 0);
        }
        return std::array{square, rho};
      });
  if constexpr (std::is_same_v<Number, float>)
    if (method.cycle != nullptr) {
      // Near the goal, one more sum over the ranks may spare the coarse levels.
      if (size < 2 * goal && sum_over_ranks(sums, residual)[0] <= goal * goal)
        return {0};
      sums[1] += method.cycle->find_coarse_part(residual);
    }
  sums = sum_over_ranks(sums, residual);
  return {sums[0], sums[1]};
}

template <typename Number>
void JacobiLoops<Number>::turn(const double alpha, const double beta) {
  for_each_piece(residual, [&, step = Number(alpha), keep = Number(beta)](const std::size_t begin,
                                                                          const std::size_t end) {
    alignas(64) Number loaded[entries_per_piece];
    if (store)
      store->load(begin, end, loaded);
    for_entries(0, end - begin,
                [=, z = store ? loaded : product.begin() + begin, sum = x->begin() + begin,
                 p = direction.begin() + begin](const std::size_t i) {
                  sum[i] += step * p[i];
                  p[i] = z[i] + keep * p[i];
                  z[i] = 0;
                });
  });
  if constexpr (std::is_same_v<Number, float>)
    if (method.cycle != nullptr)
      method.cycle->add_coarse_part(direction);
}

template <typename Number>
JacobiCg<Number>::JacobiCg(const Operator<Number> &matrix, std::shared_ptr<BlockJacobi<Number>> jacobi,
                           const IterationLimits &limits, std::unique_ptr<Multigrid> cycle)
    : limits(limits), matrix(matrix), jacobi(std::move(jacobi)), cycle(std::move(cycle)) {}

template <typename Number>
void JacobiCg<Number>::set_weights(const Weights &weights) {
  current_weights = weights;
  if (cycle)
    cycle->set_weights(weights);
  else
    jacobi->set_weights(weights);
}

template <typename Number>
unsigned int JacobiCg<Number>::solve(Vector<Number> &x, const Vector<Number> &b, const double reduction) {
  const double start_time = MPI_Wtime();
  loops.pose(method(), x, b);
  const unsigned int iterations = conjugate_gradient(loops, limits.clamp(reduction), limits.iterations);
  seconds += MPI_Wtime() - start_time;
  return iterations;
}

template <typename Number>
std::string JacobiCg<Number>::description() const {
  return "CG(" + (cycle ? cycle->description() : jacobi->description()) + ")";
}

template <typename Number>
std::vector<LevelReport> JacobiCg<Number>::levels() const {
  std::vector<LevelReport> reports = cycle ? cycle->levels() : std::vector<LevelReport>();
  if (cycle)
    reports[0].seconds += seconds;
  return reports;
}

template class JacobiLoops<float>;
template class JacobiLoops<double>;
template class JacobiCg<float>;
template class JacobiCg<double>;

} // namespace jiban
