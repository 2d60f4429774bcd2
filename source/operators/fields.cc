#include "base/loops.h"
#include "operators/model_checks.h"
#include "operators/quadrature.h"

#include <jiban/operators/fields.h>

namespace jiban {

Vector<double> interpolate(const Space &space, const Field &field) {
  const unsigned int n = space.n_components();
  Vector<double> values(space.partitioner());
  for (const auto &cell : space.cells()) {
    const auto dofs = space.first_dofs(cell);
    for (unsigned int i = 0; i < dofs.size(); ++i)
      if (values.in_local_range(dofs[i]) && !space.affine_constraints().is_constrained(dofs[i])) {
        const dealii::Tensor<1, 3> value = field(space.position(cell, i));
        for (unsigned int c = 0; c < n; ++c)
          values(dofs[i] + c) = value[c];
      }
  }
  return values;
}

Vector<double> integrate_load(const Space &space, const Field &load) {
  return integrate_density(space, false, [&](const CellPoint &point) { return load(point.position); });
}

Vector<double> integrate_traction(const Space &space, const dealii::types::boundary_id boundary,
                                  const Field &traction) {
  const unsigned int n = space.n_components();
  check_boundary(boundary, space.dof_handler().get_triangulation());
  Vector<double> forces(space.partitioner());
  for_each_boundary_share(space, boundary, [&](const BoundaryShare &share) {
    const dealii::Tensor<1, 3> force = share.area * traction(share.position);
    for (unsigned int c = 0; c < n; ++c)
      forces.local_element(n * share.node + c) += force[c];
  });
  forces.compress(dealii::VectorOperation::add);
  return forces;
}

double l2_distance(const Space &space, const Vector<double> &values, const Field &other) {
  check_vector(values, space.partitioner());
  double square = 0;
  values.update_ghost_values();
  const std::size_t size = space.nodes_per_cell();
  std::vector<double> local(space.n_components() * size);
  for_each_cell_point(space, false, [&](const CellPoint &point) {
    for (std::size_t k = 0; point.is_first && k < local.size(); ++k)
      local[k] = space.value(values, point.nodes[k % size], k / size);
    const dealii::Tensor<1, 3> expected = other(point.position);
    for (unsigned int c = 0; c < space.n_components(); ++c) {
      const double difference = sum_over(0, size,
                                         [u = &local[c * size], shape = point.shape_values](
                                             const std::size_t i) { return shape[i] * u[i]; }) -
                                expected[c];
      square += point.weight * difference * difference;
    }
  });
  values.zero_out_ghost_values();
  return std::sqrt(dealii::Utilities::MPI::sum(square, space.communicator()));
}

} // namespace jiban
