#pragma once

#include <jiban/study/site.h>

namespace jiban {

/// A site with its ground, its frame and its time step. It also reads the records unless it has them, since
/// the cells depend on how hard they shake. `spectral` allows for hexahedra with a material at each point.
Site read_ground(const SiteSettings &settings, const Discretization &discretization, bool spectral,
                 const std::optional<AreaOfInterest> &area, double time_step,
                 std::optional<InputMotion> &motion);

} // namespace jiban
