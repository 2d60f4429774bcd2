#pragma once

#include <jiban/operators/operator.h>

namespace jiban {

/// How something with unknowns of its own, such as a building on the ground, resists the increment of a time
/// step: its Schur complement on the nodes of a body. The matrix is symmetric and positive semi-definite. It
/// is not linear in the weights, and may couple distant nodes, so it is no Operator.
class Tangent {
public:
  virtual ~Tangent() = default;

  /// Prepares for a step with these weights. It precedes the other calls.
  virtual void set_weights(const Weights &weights) = 0;

  /// Adds `factor` times the product with src to dst. All ranks call it.
  virtual void add_product(double factor, Vector<double> &dst, const Vector<double> &src) const = 0;
  virtual void add_product(double factor, Vector<float> &dst, const Vector<float> &src) const = 0;

  /// Visits 3 x 3 blocks of owned nodes, whose sum is the block diagonal.
  virtual void for_each_diagonal_block(
      const std::function<void(unsigned int node, const std::array<double, 9> &block)> &visit) const = 0;
};

} // namespace jiban
