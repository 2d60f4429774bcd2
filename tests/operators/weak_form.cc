#include "operators/weak_form.h"

#include <deal.II/base/quadrature_lib.h>
#include <deal.II/dofs/dof_tools.h>
#include <deal.II/fe/fe_interface_values.h>
#include <deal.II/fe/fe_values.h>

namespace jiban {

namespace {

using Value = dealii::Tensor<1, 3>;
using Gradient = dealii::Tensor<2, 3>;

/// A field at the quadrature points of a cell or of one side of a face.
struct Samples {
  Samples(const dealii::FEValuesBase<3> &at, const Vector<double> &field)
      : values(at.n_quadrature_points), gradients(at.n_quadrature_points) {
    const unsigned int n = at.get_fe().n_components();
    std::vector<dealii::Vector<double>> u(values.size(), dealii::Vector<double>(n));
    std::vector<std::vector<Value>> g(values.size(), std::vector<Value>(n));
    at.get_function_values(field, u);
    at.get_function_gradients(field, g);
    for (unsigned int q = 0; q < values.size(); ++q)
      for (unsigned int c = 0; c < n; ++c) {
        values[q][c] = u[q][c];
        gradients[q][c] = g[q][c];
      }
  }

  std::vector<Value> values;
  std::vector<Gradient> gradients;
};

class Integrator {
public:
  Integrator(const Law &law, const Weights &weights, const Vector<double> &u, const Vector<double> &v)
      : law(law), weights(weights), u(u), v(v) {
    block.size = 1;
  }

  double over_cell(const dealii::FEValues<3> &at, const bool mass_term) {
    places = &at;
    const Samples trial(at, u), test(at, v);
    double sum = 0;
    for (const unsigned int q : at.quadrature_point_indices())
      sum += at.JxW(q) * (mass_term
                              ? mass(at, q, trial.values[q]) * test.values[q]
                              : scalar_product(flux(at, q, trial.gradients[q], weights), test.gradients[q]));
    return sum;
  }

  /// The terms of source/operators/discontinuous/interior_penalty.h.
  double over_face(const dealii::FEInterfaceValues<3> &both, const std::array<double, 2> &area_per_volume) {
    const std::array<const dealii::FEValuesBase<3> *, 2> sides = {&both.get_fe_face_values(0),
                                                                  &both.get_fe_face_values(1)};
    const std::array<Samples, 2> trial = {Samples(*sides[0], u), Samples(*sides[1], u)};
    const std::array<Samples, 2> test = {Samples(*sides[0], v), Samples(*sides[1], v)};
    places = sides[0];
    std::array<double, 2> stiffness{};
    for (unsigned int s = 0; s < 2; ++s)
      for (unsigned int q = 0; q < both.n_quadrature_points; ++q)
        for (unsigned int c = 0; c < law.n_components(); ++c) {
          const Gradient unit = outer_product(Value(dealii::Point<3>::unit_vector(c)), both.normal(q));
          stiffness[s] += scalar_product(flux(*sides[s], q, unit, {0, 0, 1}), unit);
        }

    double sum = 0;
    for (unsigned int s = 0; s < 2; ++s) {
      const double w = stiffness[1 - s] / (stiffness[0] + stiffness[1]);
      const double t = 3 * std::pow(sides[s]->get_fe().degree + 1, 2) * area_per_volume[s];
      for (unsigned int q = 0; q < both.n_quadrature_points; ++q) {
        const Gradient jump_u = outer_product(trial[0].values[q] - trial[1].values[q], both.normal(q));
        const Gradient jump_v = outer_product(test[0].values[q] - test[1].values[q], both.normal(q));
        sum += both.JxW(q) * (scalar_product(flux(*sides[s], q, jump_u, weights),
                                             2 * w * w * t * jump_v - w * test[s].gradients[q]) -
                              w * scalar_product(flux(*sides[s], q, trial[s].gradients[q], weights), jump_v));
      }
    }
    return sum;
  }

private:
  void move_to(const dealii::FEValuesBase<3> &at, const unsigned int q) {
    block.material = at.get_cell()->material_id();
    for (unsigned int axis = 0; axis < 3; ++axis)
      block.positions[axis][0] = places->quadrature_point(q)[axis];
  }

  Material damping() const {
    return law.elastic_materials() != nullptr ? law.elastic_materials()->at(block.material) : Material{};
  }

  Value mass(const dealii::FEValuesBase<3> &at, const unsigned int q, Value value) {
    move_to(at, q);
    for (unsigned int c = 0; c < 3; ++c)
      block.values[c][0] = value[c];
    law.mass(block, weights.mass + weights.damping * damping().alpha);
    for (unsigned int c = 0; c < 3; ++c)
      value[c] = block.values[c][0];
    return value;
  }

  Gradient flux(const dealii::FEValuesBase<3> &at, const unsigned int q, Gradient gradient,
                const Weights &factors) {
    move_to(at, q);
    for (unsigned int k = 0; k < 9; ++k)
      block.gradients[k][0] = gradient[k / 3][k % 3];
    law.flux(block, factors.stiffness + factors.damping * damping().beta);
    for (unsigned int k = 0; k < 9; ++k)
      gradient[k / 3][k % 3] = block.gradients[k][0];
    return gradient;
  }

  LawBlock<double> block;
  const dealii::FEValuesBase<3> *places = nullptr; ///< Two sides of a curved, hanging face differ slightly.
  const Law &law;
  Weights weights;
  const Vector<double> &u, &v;
};

dealii::Quadrature<3> four_points() {
  const double a = (5 + 3 * std::sqrt(5)) / 20, b = (5 - std::sqrt(5)) / 20;
  return {{{b, b, b}, {a, b, b}, {b, a, b}, {b, b, a}}, std::vector<double>(4, 1. / 24)};
}

Vector<double> with_constraints_and_ghosts(const Space &space, const Vector<double> &field) {
  dealii::IndexSet visible;
  dealii::DoFTools::extract_locally_relevant_dofs(space.dof_handler(), visible);
  Vector<double> result(field.locally_owned_elements(), visible, space.communicator());
  result.copy_locally_owned_data_from(field);
  space.affine_constraints().distribute(result);
  result.update_ghost_values();
  return result;
}

} // namespace

double weak_form(const Space &space, const Law &law, const Weights &weights, const Vector<double> &u,
                 const Vector<double> &v) {
  const Vector<double> trial = with_constraints_and_ghosts(space, u),
                       test = with_constraints_and_ghosts(space, v);
  Integrator integrator(law, weights, trial, test);
  const auto [element, degree] = space.discretization();
  const auto flags = dealii::update_values | dealii::update_gradients | dealii::update_quadrature_points |
                     dealii::update_JxW_values;
  double sum = 0;

  // A coefficient that varies makes the result depend on the rule, so these are the operators' own.
  for (const bool mass_term : {true, false}) {
    const dealii::Quadrature<3> rule =
        element == Element::tetrahedron
            ? dealii::Quadrature<3>(mass_term ? dealii::QGaussSimplex<3>(degree + 1) : four_points())
            : dealii::QGauss<3>(degree + 1);
    dealii::FEValues<3> values(space.mapping(), space.dof_handler().get_fe(), rule, flags);
    for (const auto &cell : space.cells()) {
      values.reinit(cell);
      sum += integrator.over_cell(values, mass_term);
    }
  }

  if (element == Element::discontinuous_hexahedron) {
    constexpr unsigned int whole = dealii::numbers::invalid_unsigned_int;
    dealii::FEInterfaceValues<3> both(space.mapping(), space.dof_handler().get_fe(),
                                      dealii::QGauss<2>(degree + 1), flags | dealii::update_normal_vectors);
    for (const auto &cell : space.cells())
      for (const unsigned int f : cell->face_indices()) {
        if (cell->at_boundary(f) || cell->neighbor(f)->has_children())
          continue;
        const Space::Cell other = cell->neighbor(f);
        const auto [back, part] = cell->neighbor_is_coarser(f)
                                      ? cell->neighbor_of_coarser_neighbor(f)
                                      : std::pair(cell->neighbor_of_neighbor(f), whole);
        both.reinit(cell, f, whole, other, back, part);
        sum += (part == whole ? 0.5 : 1) *
               integrator.over_face(both, {cell->face(f)->measure() / cell->measure(),
                                           other->face(back)->measure() / other->measure()});
      }
  }
  return dealii::Utilities::MPI::sum(sum, space.communicator());
}

} // namespace jiban
