#pragma once

#include "solvers/jacobi_cg.h"

namespace jiban {

/// Puts together the single-precision part of a method, from the levels of a hierarchy that it needs.
class CycleBuilder {
public:
  CycleBuilder(const Hierarchy &hierarchy, SolverSettings settings)
      : hierarchy(hierarchy), settings(std::move(settings)), operators(hierarchy.n_levels()) {}

  struct Result {
    std::unique_ptr<Solver<float>> solver; ///< It has no weights yet, and must not outlive the builder.
    double reach; ///< The reduction that it can be trusted to make when asked. One for a single cycle.
  };

  /// The weights decide how many levels pay.
  Result build(const Weights &weights);

  const std::shared_ptr<const Operator<float>> &level(unsigned int index);

private:
  /// Null if the hierarchy has no extension.
  std::unique_ptr<Solver<float>> make_geometric_solver(unsigned int index, unsigned int most_iterations);

  double condition_number(unsigned int index, const Weights &weights);
  std::shared_ptr<BlockJacobi<float>> make_jacobi(unsigned int index);
  std::unique_ptr<Solver<float>> make_jacobi_cg(unsigned int index, const IterationLimits &limits);
  std::unique_ptr<Solver<float>> make_coarse_solver(unsigned int index, const Weights &weights,
                                                    double condition, bool additive);

  const Hierarchy &hierarchy;
  SolverSettings settings;
  std::shared_ptr<const Hierarchy> extension;
  std::shared_ptr<const Transfer> to_extension;
  std::vector<std::shared_ptr<const Operator<float>>> operators;
};

} // namespace jiban
