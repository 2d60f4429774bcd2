#pragma once

#include "equations/field_set.h"
#include "operators/point_geometry.h"

namespace jiban {

/// All points of a problem that have one quadrature rule: in the cells, or on one face or piece of each.
struct PointSet {
  using Real = kernels::Pack<double>;

  enum class Kind { cells, between_cells, boundary };

  struct Batch {
    std::vector<unsigned int> cells; ///< By lane, into Space::cells().
    unsigned int material;
    dealii::types::boundary_id boundary;
    PointGeometry<double> geometry;
    Real penalty;
    std::vector<kernels::LaneAccess<double>> own, outer; ///< By field.
    std::vector<double> stored; ///< By lane and point: the coefficients, and then the state.
  };

  unsigned int n_points() const { return rule.points.size(); }

  Kind kind;
  unsigned int piece; ///< FacePiece::kind(), on a face.
  PointRule rule;
  std::vector<kernels::PointBasis<Real>> own = {}, outer = {}; ///< By field.
  std::vector<Batch> batches = {};
};

/// That of the cells comes first. The rules are Gauss' of `order` points along an axis.
std::vector<PointSet> make_point_sets(const FieldSet &fields, unsigned int order, unsigned int n_stored);

/// Takes fields through the points of one batch at a time, in arrays [row][point] whose rows are those of a
/// PointFunction.
class PointEvaluator {
public:
  using Real = PointSet::Real;

  explicit PointEvaluator(const FieldSet &fields);

  void select(const PointSet &next_set, const PointSet::Batch &next_batch);

  /// Between the fields' `in` or `out` and the nodes.
  void read();
  void add();

  /// From the nodes to `inputs`, and from `outputs` back. Without gradients, those rows are left out.
  void evaluate(bool with_gradients);
  void integrate(bool with_gradients);

  unsigned int n_inputs() const {
    return (set->kind == PointSet::Kind::between_cells ? 5 : 4) * fields.n_components;
  }

  /// By field: an array [component][node] of the cell, and one of the face beyond it.
  std::vector<std::vector<Real>> nodes, outer_nodes;
  std::vector<Real> inputs, outputs;

private:
  const FieldSet &fields;
  const PointSet *set = nullptr;
  const PointSet::Batch *batch = nullptr;
};

} // namespace jiban
