#include "operators/hexahedral/setup.h"

#include "operators/hexahedral/hexahedral.h"

#include <deal.II/base/quadrature_lib.h>

namespace jiban::hexahedral {

namespace {

template <typename Data>
typename Data::AdditionalData options(const Space &space, const bool with_positions, const CellSet &set = {},
                                      const Kernel *kernel = nullptr) {
  typename Data::AdditionalData result;
  result.tasks_parallel_scheme = Data::AdditionalData::none;
  result.mapping_update_flags = dealii::update_values | dealii::update_gradients | dealii::update_JxW_values;
  if (with_positions)
    result.mapping_update_flags |= dealii::update_quadrature_points;
  if (space.discretization().element == Element::discontinuous_hexahedron)
    result.mapping_update_flags_inner_faces = result.mapping_update_flags | dealii::update_normal_vectors;
  if (kernel != nullptr && kernel->has_term(Domain::boundary))
    result.mapping_update_flags_boundary_faces = result.mapping_update_flags | dealii::update_normal_vectors;

  const auto &mesh = space.dof_handler().get_triangulation();
  result.cell_vectorization_categories_strict = true;
  result.cell_vectorization_category.resize(mesh.n_active_cells());
  // Ghost cells serve only faces, and deal.II wants them all in one category.
  for (const auto &cell : space.cells())
    result.cell_vectorization_category[cell->active_cell_index()] =
        set ? 2 * cell->material_id() + (set(cell) ? 1 : 0) : cell->material_id();
  return result;
}

} // namespace

Partitioner make_partitioner(const Space &space) {
  auto indices_only = options<MatrixFree<double>>(space, false);
  indices_only.initialize_mapping = false;
  MatrixFree<double> data;
  data.reinit(space.mapping(), space.dof_handler(), space.affine_constraints(), dealii::QGauss<3>(1),
              indices_only);
  return data.get_vector_partitioner();
}

template <typename Number>
void set_up(MatrixFree<Number> &data, const Space &space, const bool with_positions, const CellSet &set,
            const Kernel *kernel) {
  data.reinit(space.mapping(), space.dof_handler(), space.affine_constraints(),
              dealii::QGauss<3>(space.discretization().degree + 1),
              options<MatrixFree<Number>>(space, with_positions, set, kernel));
  if (!data.get_vector_partitioner()->is_globally_compatible(*space.partitioner())) {
    AssertThrow(kernel != nullptr,
                dealii::ExcMessage("MatrixFree chose other ghosts than it did for the space."));
    return;
  }
  // With an equal partitioner that is another object, each loop would ask all ranks whether they match.
  const_cast<dealii::internal::MatrixFreeFunctions::DoFInfo &>(data.get_dof_info()).vector_partitioner =
      space.partitioner();
}

template void set_up(MatrixFree<float> &, const Space &, bool, const CellSet &, const Kernel *);
template void set_up(MatrixFree<double> &, const Space &, bool, const CellSet &, const Kernel *);

} // namespace jiban::hexahedral
