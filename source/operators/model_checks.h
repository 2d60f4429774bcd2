#pragma once

#include <jiban/base/error.h>
#include <jiban/base/text.h>
#include <jiban/operators/body.h>

/// What a program may get wrong about a model. Each check throws InputError.
namespace jiban {

/// The law must be linear and symmetric, know every material of the mesh, and read the position only if it
/// says so. It is tried at two places in each cell. All ranks call it.
void check_law(const Law &law, const dealii::Triangulation<3> &mesh);

/// Some face must have the id. All ranks call it.
void check_boundary(dealii::types::boundary_id id, const dealii::Triangulation<3> &mesh);

/// Both checks for all that a model has. All ranks call it.
void check_model(const Model &model, const Discretization &discretization,
                 const dealii::Triangulation<3> &mesh);

/// The vector must have this layout.
template <typename Number>
void check_vector(const Vector<Number> &vector, const Partitioner &layout) {
  if (vector.get_partitioner() != layout && !vector.get_partitioner()->is_compatible(*layout))
    throw InputError(concat("A vector of ", vector.size(),
                            " entries does not have the layout of its space, which has ", layout->size(),
                            ". Make it from the partitioner() of that space."));
}

} // namespace jiban
