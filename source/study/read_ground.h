#pragma once

#include <jiban/study/site.h>

namespace jiban {

/// What the mesh is planned for.
struct MeshChoice {
  Discretization discretization;
  bool spectral; ///< Allows for hexahedra with a material at each point.
  Absorbing absorbing;
  bool is_explicit = false; ///< Whatever the ground.
};

/// A site with its ground, its frame and its time step. It also reads the records unless it has them, since
/// the cells depend on how hard they shake.
Site read_ground(const SiteSettings &settings, const MeshChoice &choice,
                 const std::optional<AreaOfInterest> &area, double time_step,
                 std::optional<InputMotion> &motion);

} // namespace jiban
