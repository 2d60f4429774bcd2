#pragma once

#include "operators/hexahedral/evaluator.h"

#include <jiban/operators/body.h>

namespace jiban::hexahedral {

/// Indices and geometry in batches of cells, each of one material and wholly in or outside the set. With a
/// kernel's faces, its vectors may have other ghosts than those of the space.
template <typename Number>
void set_up(MatrixFree<Number> &data, const Space &space, bool with_positions, const CellSet &set = {},
            const Kernel *kernel = nullptr);

template <typename Number>
unsigned int material_of(const MatrixFree<Number> &data, const unsigned int batch) {
  return data.get_cell_iterator(batch, 0)->material_id();
}

template <typename Number>
bool is_affine(const MatrixFree<Number> &data, const unsigned int batch) {
  return data.get_mapping_info().get_cell_type(batch) <= dealii::internal::MatrixFreeFunctions::affine;
}

} // namespace jiban::hexahedral
