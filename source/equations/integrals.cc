#include "equations/integrals.h"

#include "operators/mesh_watch.h"

namespace jiban {

namespace {

// Four points integrate the stiffness of a ten-node tetrahedron, but not its mass.
unsigned int quadrature_order(const Formulation &form, const unsigned int degree) {
  if (form.element != Element::tetrahedron)
    return degree + 1 + form.settings.extra_points;
  const Equation &equation = form.equation;
  const bool has_values =
      equation.has_mass || equation.has_damping || equation.has_convection || !equation.has_flux;
  return form.settings.extra_points > 0 || (degree == 2 && has_values) ? 3 : 2;
}

} // namespace

Integrals::Integrals(const dealii::Triangulation<3> &mesh, const Formulation &form)
    : form(form), mesh_has_changed(watch_mesh(mesh)), fields(mesh, form.element, form.settings),
      order(quadrature_order(form, fields.finest().discretization().degree)),
      sets(make_point_sets(fields, order, form.n_stored())), evaluator(fields),
      arguments(5 * fields.n_components), results(4 * fields.n_components),
      slopes(arguments.size() * results.size()), more_results(results), more_slopes(slopes) {}

void Integrals::for_each_batch(
    const Weights &weights, const Vector<double> &u,
    const std::function<void(const PointSet &, const PointSet::Batch &)> &visit) const {
  fields.open(u);
  for (const PointSet &set : sets)
    for (const PointSet::Batch &batch : set.batches)
      if (set.kind == PointSet::Kind::cells ||
          (set.kind == PointSet::Kind::between_cells
               ? weights.stiffness != 0 || (weights.damping != 0 && form.equation.has_damping)
               : weights.stiffness != 0 &&
                     (form.equation.on_boundary || form.boundaries.count(batch.boundary) > 0))) {
        evaluator.select(set, batch);
        evaluator.read();
        evaluator.evaluate(true);
        visit(set, batch);
      }
}

void Integrals::call(const PointSet &set, const PointSet::Batch &batch, const unsigned int lane,
                     const unsigned int q, At at, const Weights &weights, const bool with_slopes) const {
  for (unsigned int k = 0; k < evaluator.n_inputs(); ++k)
    arguments[k] = evaluator.inputs[k * set.n_points() + q][lane];
  if (set.kind != PointSet::Kind::boundary)
    return (set.kind == PointSet::Kind::cells ? form.equation.in_cells : form.equation.between_cells)(
        at, weights, arguments.data(), results.data(), with_slopes ? slopes.data() : nullptr);

  std::fill(results.begin(), results.end(), 0);
  std::fill(slopes.begin(), slopes.end(), 0);
  const auto add = [&](const PointFunction &term) {
    term(at, weights, arguments.data(), more_results.data(), with_slopes ? more_slopes.data() : nullptr);
    std::transform(results.begin(), results.end(), more_results.begin(), results.begin(), std::plus<>());
    if (with_slopes)
      std::transform(slopes.begin(), slopes.end(), more_slopes.begin(), slopes.begin(), std::plus<>());
  };
  if (const auto found = form.boundaries.find(batch.boundary); found != form.boundaries.end()) {
    outer_values.assign(fields.n_components, NAN);
    for (const auto &[values, components] : found->second.outer_values)
      for (unsigned int c = 0; c < components.size(); ++c)
        outer_values[c] = components[c] ? values(at)[fields.axis_of(c)] : outer_values[c];
    at.outer_values = outer_values.data();
    std::for_each(found->second.terms.begin(), found->second.terms.end(), add);
  }
  if (form.equation.on_boundary)
    add(form.equation.on_boundary);
}

void Integrals::product(const Weights &weights, Vector<double> &dst, const Vector<double> &u,
                        const bool is_gross) const {
  for_each_batch(weights, u, [&](const PointSet &set, const PointSet::Batch &batch) {
    if (batch.cells.size() < kernels::lanes<double>)
      std::fill(evaluator.outputs.begin(), evaluator.outputs.end(), PointSet::Real{});
    for_each_point(set, batch, [&](const unsigned int lane, const unsigned int q, const At &at) {
      call(set, batch, lane, q, at, weights, false);
      for (unsigned int k = 0; k < results.size(); ++k)
        evaluator.outputs[k * set.n_points() + q][lane] = results[k];
    });
    evaluator.integrate(true);
    for (std::size_t f = 0; f < evaluator.nodes.size() && is_gross; ++f)
      for (PointSet::Real &force : evaluator.nodes[f])
        force = force < 0 ? -force : force;
    evaluator.add();
  });
  fields.close(dst);
}

void Integrals::commit(const Vector<double> &u) {
  const unsigned int n_state = form.equation.n_state;
  if (n_state == 0)
    return;
  const Weights all{1, 1, 1};
  std::vector<double> next(n_state);
  for_each_batch(all, u, [&](const PointSet &set, const PointSet::Batch &batch) {
    for_each_point(set, batch, [&](const unsigned int lane, const unsigned int q, At at) {
      std::copy_n(at.state.data, n_state, next.begin());
      at.next_state = next.data();
      call(set, batch, lane, q, at, all, false);
      // The batches are this object's own.
      std::copy(next.begin(), next.end(), const_cast<double *>(at.state.data));
    });
  });
}

} // namespace jiban
