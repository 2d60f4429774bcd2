#pragma once

#include <jiban/mesh/mesh_plan.h>

namespace jiban {

/// How the layers of a plan fall into sublayers. Those of a layer follow each other.
struct Division {
  struct Sublayer {
    unsigned int layer;
    double share; ///< Of the layer's volume.
  };

  std::vector<Sublayer> sublayers;

  /// The sublayer at a point in or near a layer.
  std::function<unsigned int(unsigned int layer, const dealii::Point<3> &)> sublayer_at;
};

/// The same mesh, in which each cell and row has the sublayer at its centre as its layer.
std::shared_ptr<const MeshPlan> divide(std::shared_ptr<const MeshPlan> whole, Division division);

} // namespace jiban
