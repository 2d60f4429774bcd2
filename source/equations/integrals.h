#pragma once

#include "equations/point_sets.h"

namespace jiban {

/// What a problem is on any mesh.
struct Formulation {
  struct Given {
    GivenField values;
    std::vector<bool> components;
  };

  struct Boundary {
    std::vector<PointFunction> terms;
    std::vector<Given> outer_values;
  };

  unsigned int n_stored() const { return equation.n_coefficients + equation.n_state; }

  Element element;
  Equation equation;
  ProblemSettings settings;
  std::map<dealii::types::boundary_id, Boundary> boundaries = {};
  std::vector<std::pair<dealii::types::boundary_id, Given>> dirichlet = {};
  double time = 0, time_of_state = 0;
};

/// The weak form of a problem on one mesh. All ranks make all calls.
class Integrals {
public:
  /// The formulation must outlive it.
  Integrals(const dealii::Triangulation<3> &mesh, const Formulation &form);

  /// Calls `visit(lane, q, at)` for each point of a batch.
  template <typename Visit>
  void for_each_point(const PointSet &set, const PointSet::Batch &batch, const Visit &visit) const {
    At at{batch.material};
    at.time = form.time;
    at.time_step = form.time - form.time_of_state;
    at.coefficients = {batch.stored.data(), form.equation.n_coefficients};
    for (unsigned int lane = 0; lane < batch.cells.size(); ++lane) {
      at.cell = batch.cells[lane];
      at.penalty = batch.penalty[lane];
      for (unsigned int q = 0; q < set.n_points(); ++q, at.coefficients.data += form.n_stored()) {
        for (unsigned int x = 0; x < 3; ++x) {
          at.position[x] = batch.geometry.positions[q][x][lane];
          at.normal[x] = set.kind == PointSet::Kind::cells ? NAN : batch.geometry.normal(q)[x][lane];
        }
        at.state = {at.coefficients.data + at.coefficients.count, form.equation.n_state};
        visit(lane, q, at);
      }
    }
  }

  /// Sets a stored number at each point to `value(set, batch, lane, q, at)`.
  template <typename Value>
  void store(const unsigned int index, const Value &value) {
    for (PointSet &set : sets)
      for (PointSet::Batch &batch : set.batches)
        for_each_point(set, batch, [&](const unsigned int lane, const unsigned int q, const At &at) {
          batch.stored[(lane * set.n_points() + q) * form.n_stored() + index] =
              value(set, batch, lane, q, at);
        });
  }

  /// Evaluates u in each batch that has a term with these weights, and calls `visit(set, batch)`.
  void for_each_batch(const Weights &weights, const Vector<double> &u,
                      const std::function<void(const PointSet &, const PointSet::Batch &)> &visit) const;

  /// Calls the batch's terms at one of those points. They leave their `results`, and their `slopes` if asked.
  void call(const PointSet &set, const PointSet::Batch &batch, unsigned int lane, unsigned int q, At at,
            const Weights &weights, bool with_slopes) const;

  /// With `is_gross` each batch adds its absolute values, so nothing cancels.
  void product(const Weights &weights, Vector<double> &dst, const Vector<double> &u,
               bool is_gross = false) const;

  void commit(const Vector<double> &u);

  const Formulation &form;
  const std::shared_ptr<const bool> mesh_has_changed;
  const FieldSet fields;
  const unsigned int order; ///< Of the quadrature.
  std::vector<PointSet> sets;
  mutable PointEvaluator evaluator;
  mutable std::vector<double> arguments, results, slopes;

private:
  mutable std::vector<double> outer_values, more_results, more_slopes;
};

} // namespace jiban
