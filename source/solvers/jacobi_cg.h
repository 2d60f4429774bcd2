#pragma once

#include "solvers/block_jacobi.h"
#include "solvers/conjugate_gradient.h"
#include "solvers/multigrid.h"

namespace jiban {

/// The loops of CgIteration under block Jacobi, alone or as the first smoother of a linear additive cycle.
/// Beside the product and the transfers, an iteration passes three times over four vectors, and sums twice
/// over the ranks.
template <typename Number>
class JacobiLoops {
public:
  struct Method {
    const Operator<Number> *matrix;
    Weights weights;
    const BlockJacobi<Number> *jacobi;
    Multigrid *cycle; ///< May be null.
  };

  /// Comes before each solve. All must be for vectors of one layout.
  void pose(const Method &chosen, Vector<Number> &solution, const Vector<Number> &load);

  double start();
  CgProducts lower(double alpha, double size, double goal);
  void turn(double alpha, double beta);
  void multiply() { method.matrix->add_product(method.weights, product, direction); }
  double curvature() const { return dot(direction, product); }
  void finish(const double alpha) { add(*x, alpha, direction); }
  static bool is_flexible() { return false; }

  Vector<Number> direction;
  Vector<Number> product; ///< Zero before multiply(). It holds the smoothed residual after lower().

private:
  Method method{};
  Vector<Number> *x = nullptr;
  const Vector<Number> *b = nullptr;
  Vector<Number> residual;
  std::unique_ptr<PieceStore<Number>> store;
};

/// CG with those loops.
template <typename Number>
class JacobiCg : public Solver<Number> {
public:
  JacobiCg(const Operator<Number> &matrix, std::shared_ptr<BlockJacobi<Number>> jacobi,
           const IterationLimits &limits = {}, std::unique_ptr<Multigrid> cycle = nullptr);

  void set_weights(const Weights &weights) override;
  unsigned int solve(Vector<Number> &x, const Vector<Number> &b, double reduction) override;
  bool is_linear() const override { return false; }
  std::string description() const override;
  std::vector<LevelReport> levels() const override;

  typename JacobiLoops<Number>::Method method() const {
    return {&matrix, current_weights, jacobi.get(), cycle.get()};
  }

  const IterationLimits limits;
  double seconds = 0;

private:
  const Operator<Number> &matrix;
  std::shared_ptr<BlockJacobi<Number>> jacobi;
  std::unique_ptr<Multigrid> cycle;
  Weights current_weights;
  JacobiLoops<Number> loops;
};

} // namespace jiban
