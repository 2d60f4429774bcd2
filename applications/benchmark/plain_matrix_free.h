#pragma once

#include "race.h"

#include <jiban/operators/wide_lanes.h>

#include <deal.II/matrix_free/fe_evaluation.h>
#include <deal.II/matrix_free/matrix_free.h>

namespace jiban {

/// Enters elasticity as one would write it with deal.II alone. A degree of -1 is taken from the element.
template <int degree, typename Lanes>
void add_plain_matrix_free(Race &race, const std::string &name, const Space &space,
                           const dealii::Quadrature<3> &rule) {
  using Number = typename Lanes::value_type;
  using Data = dealii::MatrixFree<3, Number, Lanes>;
  typename Data::AdditionalData options;
  options.tasks_parallel_scheme = Data::AdditionalData::none;
  const auto data = std::make_shared<Data>();
  data->reinit(space.mapping(), space.dof_handler(), space.affine_constraints(), rule, options);

  const auto on_cells = [](const Data &cells, Vector<Number> &dst, const Vector<Number> &src,
                           const std::pair<unsigned int, unsigned int> &range) {
    const auto flags = dealii::EvaluationFlags::values | dealii::EvaluationFlags::gradients;
    const Number mass = race_weights.mass * race_material.density, lambda = race_material.lambda,
                 two_mu = 2 * race_material.mu;
    dealii::FEEvaluation<3, degree, degree + 1, 3, Number, Lanes> field(cells);
    for (unsigned int batch = range.first; batch < range.second; ++batch) {
      field.reinit(batch);
      field.gather_evaluate(src, flags);
      for (unsigned int q = 0; q < field.n_q_points; ++q) {
        auto stress = field.get_symmetric_gradient(q);
        const Lanes pressure = lambda * dealii::trace(stress);
        stress *= Lanes(two_mu);
        for (unsigned int i = 0; i < 3; ++i)
          stress[i][i] += pressure;
        field.submit_symmetric_gradient(stress, q);
        field.submit_value(mass * field.get_value(q), q);
      }
      field.integrate_scatter(flags, dst);
    }
  };
  race.add<Number>(name, space, data->get_vector_partitioner(), data->memory_consumption(),
                   [data, on_cells](Vector<Number> &dst, const Vector<Number> &src) {
                     data->template cell_loop<Vector<Number>, Vector<Number>>(on_cells, dst, src, true);
                   });
}

} // namespace jiban
