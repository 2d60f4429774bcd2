#pragma once

#include "algorithms/additive_cycle.h"
#include "algorithms/chebyshev.h"
#include "device/block_jacobi.h"

namespace jiban::device::JIBAN_BACK_END {

/// The coarse solution as the quadratic nodes see it. It is zero if there is none.
struct Prolongation {
  const Parents *parents = nullptr;
  Nodes<float> solution{nullptr};
  float weight = 0;

  JIBAN_DEVICE Vector3<float> add_to(Vector3<float> value, const std::size_t node) const {
    if (parents != nullptr) {
      const Parents pair = parents[node];
      if (pair.first != fixed)
        value = plus(value, weight, solution.get(pair.first));
      if (pair.second != fixed)
        value = plus(value, weight, solution.get(pair.second));
    }
    return value;
  }
};

/// The part of the additive two-level preconditioner that lives on the linear cells. Its solver is a
/// Chebyshev polynomial, which needs no sums, so the host queues it without waiting.
class CoarseCorrection {
public:
  CoarseCorrection(ElasticOperator &matrix, const Options &options, const TransferPlan &plan)
      : level(matrix, options), device(matrix.device), parents(device, plan.parents),
        first_child(device, plan.first_child), children(device, plan.children),
        load(matrix.make_vector<float>()), residual(matrix.make_vector<float>()),
        solution(matrix.make_vector<float>()), step(level.make_short_vector()) {}

  std::string description() const {
    return "Chebyshev of degree " + std::to_string(polynomial.steps().size());
  }

  /// Finds the correction for a residual of the fine level, and returns the inner product of the two.
  double solve(const Nodes<float> fine) {
    restrict_residual(fine);
    apply_polynomial();
    const Nodes<float> b{load.data()}, x{solution.data()};
    level.matrix.halo.update(x, [] {});
    return additive_cycle::coarse_weight *
           device.sums<1>(level.matrix.n_owned_nodes, [=] JIBAN_KERNEL(const std::size_t n, Sums<1> &sum) {
             sum[0] += inner(b.get(n), x.get(n));
           })[0];
  }

  Prolongation prolongation() const {
    return {parents.data(), {solution.data()}, float(additive_cycle::coarse_weight / 2)};
  }

  void restrict_residual(const Nodes<float> fine) {
    const unsigned int *const first = first_child.data(), *const list = children.data();
    const Nodes<float> b{load.data()};
    device.for_each(level.matrix.n_nodes, [=] JIBAN_KERNEL(const std::size_t n) {
      Vector3<float> sum{};
      for (unsigned int k = first[n], end = first[n + 1]; k < end; ++k)
        sum = plus(sum, 0.5F, fine.get(list[k]));
      b.set(n, sum);
    });
    level.matrix.halo.start_sum(b.data);
    level.matrix.halo.finish_sum(b.data);
  }

  void apply_polynomial() {
    const Nodes<float> b{load.data()}, r{residual.data()}, x{solution.data()};
    const ShortNodes d = step.view();
    const InverseBlocks jacobi = level.jacobi();
    const float first_gain = polynomial.steps()[0].gain;
    device.for_each(level.matrix.n_owned_nodes, [=] JIBAN_KERNEL(const std::size_t n) {
      const Vector3<float> value = b.get(n), change = scaled(first_gain, jacobi.times(n, value));
      r.set(n, value);
      d.set(n, change);
      x.set(n, change);
    });
    for (std::size_t k = 1; k < polynomial.steps().size(); ++k) {
      level.subtract_product(r.data, d);
      const float keep = polynomial.steps()[k].keep, gain = polynomial.steps()[k].gain;
      device.for_each(level.matrix.n_owned_nodes, [=] JIBAN_KERNEL(const std::size_t n) {
        const Vector3<float> change = plus(scaled(keep, d.get(n)), gain, jacobi.times(n, r.get(n)));
        const Vector3<float> sum = plus(x.get(n), 1.F, change);
        d.set(n, change);
        x.set(n, sum);
      });
    }
  }

  FloatLevel level;
  ChebyshevPolynomial polynomial;

private:
  Device &device;
  Buffer<Parents> parents;
  Buffer<unsigned int> first_child, children;
  Buffer<float> load, residual, solution;
  ShortVector step;
};

} // namespace jiban::device::JIBAN_BACK_END
