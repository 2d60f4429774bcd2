#pragma once

#include "device/coarse_correction.h"

namespace jiban::device::JIBAN_BACK_END {

/// The loops of CgIteration in single precision, under block Jacobi and perhaps a coarse correction. An
/// iteration passes three times over the vectors beside the product, and waits for two sums, or three with a
/// coarse level.
///
/// The direction may be in FP21. Solution and residual move along the same rounded direction, so they stay
/// consistent, and its short fraction does not limit the accuracy.
class FloatLoops {
public:
  explicit FloatLoops(FloatLevel &level)
      : solution(level.matrix.make_vector<float>()), residual(level.matrix.make_vector<float>()),
        level(level), device(level.matrix.device), n_nodes(level.matrix.n_owned_nodes),
        product(level.matrix.make_vector<float>()), direction(level.make_short_vector()) {}

  double start() {
    const Nodes<float> x{solution.data()}, r{residual.data()}, q{product.data()};
    const ShortNodes p = direction.view();
    return device.sums<1>(n_nodes, [=] JIBAN_KERNEL(const std::size_t n, Sums<1> &sum) {
      sum[0] += inner(r.get(n), r.get(n));
      x.set(n, {0, 0, 0});
      p.set(n, {0, 0, 0});
      q.set(n, {0, 0, 0});
    })[0];
  }

  CgProducts lower(const double alpha, double /*size*/, const double goal) {
    const Nodes<float> r{residual.data()}, q{product.data()};
    const InverseBlocks jacobi = level.jacobi();
    const auto step = float(alpha);
    const Sums<2> products = device.sums<2>(n_nodes, [=] JIBAN_KERNEL(const std::size_t n, Sums<2> &sums) {
      const Vector3<float> value = plus(r.get(n), -step, q.get(n));
      sums[0] += inner(value, value);
      sums[1] += inner(value, jacobi.times(n, value));
      r.set(n, value);
    });
    if (!(products[0] > goal * goal))
      return {0};
    return {products[0], products[1] + (coarse != nullptr ? coarse->solve(r) : 0)};
  }

  void turn(const double alpha, const double beta) {
    const Nodes<float> x{solution.data()}, r{residual.data()}, q{product.data()};
    const ShortNodes p = direction.view();
    const InverseBlocks jacobi = level.jacobi();
    const Prolongation prolongation = coarse != nullptr ? coarse->prolongation() : Prolongation{};
    const auto step = float(alpha), keep = float(beta);
    device.for_each(n_nodes, [=] JIBAN_KERNEL(const std::size_t n) {
      const Vector3<float> old = p.get(n);
      x.set(n, plus(x.get(n), step, old));
      p.set(n, plus(prolongation.add_to(jacobi.times(n, r.get(n)), n), keep, old));
      q.set(n, {0, 0, 0});
    });
  }

  void multiply() { level.add_product(product.data(), direction.view()); }

  double curvature() {
    const Nodes<float> q{product.data()};
    const ShortNodes p = direction.view();
    return device.sums<1>(n_nodes, [=] JIBAN_KERNEL(const std::size_t n, Sums<1> &sum) {
      sum[0] += inner(p.get(n), q.get(n));
    })[0];
  }

  void finish(const double alpha) {
    const Nodes<float> x{solution.data()};
    const ShortNodes p = direction.view();
    const auto step = float(alpha);
    device.for_each(n_nodes,
                    [=] JIBAN_KERNEL(const std::size_t n) { x.set(n, plus(x.get(n), step, p.get(n))); });
  }

  static bool is_flexible() { return false; }

  Field<float> solution, residual;    ///< The second is the right-hand side at the start.
  CoarseCorrection *coarse = nullptr; ///< May stay null.

private:
  FloatLevel &level;
  Device &device;
  std::size_t n_nodes;
  Field<float> product;
  ShortVector direction;
};

} // namespace jiban::device::JIBAN_BACK_END
