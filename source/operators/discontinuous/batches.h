#pragma once

#include "operators/point_geometry.h"

#include <jiban/base/law.h>

namespace jiban::discontinuous {

/// Cells of one material, one in each lane, with their side of all their inner faces.
template <typename Number>
struct Batch {
  using Real = kernels::Pack<Number>;

  /// A lane that has no such FacePiece has no measure.
  struct Piece {
    unsigned int face, part;
    Real weight, penalty; ///< The w and the 2 w t of InteriorPenalty.
    std::shared_ptr<const PointGeometry<Number>> geometry;
    kernels::LaneAccess<Number> outer;
  };

  std::vector<unsigned int> cells; ///< Into Space::cells().
  unsigned int material;
  Real density, lambda, mu; ///< If the law is isotropic.
  std::shared_ptr<const PointGeometry<Number>> geometry;
  kernels::LaneAccess<Number> own;
  std::vector<Piece> pieces; ///< By ascending face.

  std::size_t memory_consumption() const;
};

template <typename Number>
std::vector<Batch<Number>> make_batches(const Space &space, const Law &law, const CellSet &set);

} // namespace jiban::discontinuous
