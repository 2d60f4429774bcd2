#pragma once

#include "equations/block_preconditioner.h"
#include "equations/gmres.h"

namespace jiban {

/// Newton's method with backtracking. Each linear solve is as exact as the residual is small, which keeps the
/// convergence quadratic (Dembo, Eisenstat and Steihaug 1982). A Jacobian is kept while it foretells the
/// residual. All ranks make all calls.
class Newton {
public:
  /// The integrals must outlive it, and their Dirichlet conditions stay on the same entries.
  explicit Newton(const Integrals &integrals);

  /// These are Problem's.
  Convergence solve(const Weights &weights, Vector<double> &solution, const Vector<double> &load);
  void linearize(const Weights &weights, const Vector<double> &u);
  Vector<double> solve_jacobian(Vector<double> load);

  /// Throws InputError before the first linearize().
  const Jacobian &jacobian() const;

  BlockPreconditioner system;

private:
  Gmres::Outcome solve_linear(Vector<double> &x, const Vector<double> &b, const Vector<double> &scales,
                              double target);

  /// What u lacks of the Dirichlet values.
  Vector<double> lack_of(const Vector<double> &u) const;

  struct FixedEntry {
    std::size_t entry;
    unsigned int condition, axis;
    At at;
  };

  const Integrals &integrals;
  std::vector<FixedEntry> fixed; ///< In the order of their conditions.
  Gmres gmres;
  std::optional<std::array<double, 4>> linearized; ///< The weights and the time step.
  bool seems_linear = false;
};

} // namespace jiban
