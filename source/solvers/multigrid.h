#pragma once

#include <jiban/solvers/solver.h>

namespace jiban {

/// One cycle over a list of levels, in single precision. It knows nothing of their elements.
class Multigrid : public Solver<float> {
public:
  enum class Scheme {
    additive,       ///< Every level works on the same residual.
    multiplicative, ///< A V-cycle: smooth, correct on the coarser levels, smooth.
    cascade         ///< The second half of a V-cycle.
  };

  struct Level {
    std::shared_ptr<const Operator<float>> matrix;
    std::shared_ptr<Solver<float>> smoother;  ///< The solver, on the coarsest level.
    std::shared_ptr<const Transfer> transfer; ///< To the next coarser level.
  };

  /// The levels run from fine to coarse.
  Multigrid(std::vector<Level> levels, Scheme scheme);

  void set_weights(const Weights &weights) override;
  unsigned int solve(Vector<float> &x, const Vector<float> &b, double reduction) override;
  bool is_linear() const override;
  std::string description() const override;
  std::vector<LevelReport> levels() const override;

  /// What the coarser levels contribute to an additive cycle, for a method that applies the first smoother
  /// itself. Returns this rank's share of the product of the residual with that correction.
  double find_coarse_part(const Vector<float> &residual);
  void add_coarse_part(Vector<float> &x);

private:
  unsigned int descend(unsigned int level, Vector<float> &x, const Vector<float> &b, double reduction);
  void find_correction(unsigned int level, const Vector<float> &residual);

  struct Work {
    Vector<float> coarse_load, coarse_solution, residual, correction;
    double seconds = 0; ///< With the coarser levels.
  };

  std::vector<Level> list;
  std::vector<Work> work;
  Scheme scheme;
  Weights current_weights;
};

} // namespace jiban
