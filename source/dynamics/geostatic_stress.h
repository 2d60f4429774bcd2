#pragma once

#include "soil/overburden.h"

#include <jiban/dynamics/ground.h>

namespace jiban {

/// The stresses with which the static stage starts: those that the weight of each vertical line of ground
/// would give if the ground were level.
///
/// They are isotropic, plus the horizontal stress that gives K0 under the lowest point of the surface. That
/// part depends on the elevation alone, so it does no work in any slide, and the soil's law need not know of
/// it.
class GeostaticStress {
public:
  /// The ground must outlive it.
  explicit GeostaticStress(const Ground &ground);

  struct AtPoint {
    double total, effective;      ///< Vertical, and positive in compression.
    std::array<double, 6> tensor; ///< The total stress, in the order of a TensorBlock.
  };

  AtPoint operator()(const dealii::Point<3> &point) const;

private:
  const Ground &whole;
  std::vector<MeshPlan::Row> lowest_rows;
  Overburden lowest_column{0};
};

} // namespace jiban
