#pragma once

#include "equations/field_solver.h"

namespace jiban {

/// A Jacobian with its Dirichlet conditions, and an approximate inverse: block Gauss-Seidel over the fields.
///
/// A field's block is replaced by the isotropic law that is nearest to it in each cell, under the library's
/// multigrid. That law also has the Schur complement of the fields before, from its symbol: for Biot's
/// equations this is the fixed-stress split, and for Stokes' the pressure's mass matrix. Convection is no
/// isotropic law, so where it dominates an incomplete factorisation of the block follows. All ranks make all
/// calls.
class BlockPreconditioner {
public:
  /// The integrals must outlive it, and their Dirichlet conditions stay on the same entries.
  explicit BlockPreconditioner(const Integrals &integrals);

  /// A multigrid is set up anew only if its law has changed much.
  void linearize(const Weights &weights, const Vector<double> &u);

  /// The Jacobian times src, with zeros on the fixed entries.
  void multiply(Vector<double> &dst, const Vector<double> &src) const;

  void precondition(Vector<double> &z, const Vector<double> &residual);
  void clear_fixed_entries(Vector<double> &vector) const;

  Jacobian jacobian;

  /// About the inverse roots of the diagonal. In their norm a residual has the same unit in all fields.
  Vector<double> scales;

private:
  void observe(const PointSet &set, const PointSet::Batch &batch, const std::vector<PointSet::Real> &sums,
               const PointSet::Real &measure);

  const Integrals &integrals;
  std::vector<std::unique_ptr<FieldSolver>> solvers;
  Vector<double> product;
};

} // namespace jiban
