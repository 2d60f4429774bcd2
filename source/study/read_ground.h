#pragma once

#include "study/softening.h"

#include <jiban/study/site.h>

namespace jiban {

/// What the mesh is planned for.
struct MeshChoice {
  Discretization discretization;
  bool spectral; ///< Allows for hexahedra with a material at each point.
  Absorbing absorbing;
  bool is_explicit = false; ///< Whatever the ground.
};

/// A site with its ground, its frame and its time step. The cells depend on how hard the records shake.
Site read_ground(const SiteSettings &settings, const MeshChoice &choice,
                 const std::optional<AreaOfInterest> &area, double time_step, const ShakingPeaks &peaks);

} // namespace jiban
