#pragma once

#include "equations/jacobian.h"
#include "operators/held_entries.h"
#include "solvers/mixed_precision.h"

#include <jiban/operators/body.h>

#include <deal.II/lac/trilinos_precondition.h>
#include <deal.II/lac/trilinos_sparse_matrix.h>

namespace jiban {

/// The approximate inverse of one field's block; see BlockPreconditioner.
class FieldSolver {
public:
  /// What is nearest to the block in a cell. It has the sign of the equation.
  struct CellFit {
    Material solid;
    double speed = 0; ///< Of the convection.
    double volume = 0;
  };

  FieldSolver(const Integrals &integrals, unsigned int field);

  /// From `fits`. Throws RunError if the block is zero or not finite.
  void update(const Jacobian &jacobian, Vector<double> &scales);

  /// On the field's owned entries.
  void solve(double *z, const double *residual);

  /// Between two nodes of a cell.
  double spacing(const CellFit &fit) const;

  std::vector<CellFit> fits;               ///< By cell of the space.
  std::vector<unsigned int> fixed_entries; ///< Owned ones, in the vector of all fields.

private:
  std::vector<CellMaterial> positive_materials();
  bool is_near(const std::vector<CellMaterial> &materials) const;
  void set_up_multigrid(std::vector<CellMaterial> materials);
  bool convection_dominates() const;

  const Formulation &form;
  unsigned int field;
  const FieldSet::Member &member;
  const Space &space;
  Constraints constraints;
  HeldEntries held;
  double extent = 0; ///< Of the mesh.

  double sign = 1, unit = 1;        ///< The multigrid's materials are the fits over their product.
  std::vector<CellMaterial> in_use; ///< Before that division.
  std::unique_ptr<Body> body;
  std::unique_ptr<SinglePrecision> multigrid;
  InverseMass inverse_mass; ///< In its place, for a pure mass on discontinuous elements.
  Vector<double> load, solution;

  struct Factors {
    dealii::TrilinosWrappers::SparseMatrix matrix;
    dealii::TrilinosWrappers::PreconditionILU inverse;
  };
  std::unique_ptr<Factors> factors;
};

/// The components of a field that some Dirichlet conditions fix, by boundary.
std::map<dealii::types::boundary_id, std::array<bool, 3>>
fixed_components(const std::vector<std::pair<dealii::types::boundary_id, Formulation::Given>> &conditions,
                 const FieldSet::Member &field);

} // namespace jiban
