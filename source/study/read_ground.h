#pragma once

#include <jiban/study/site.h>

namespace jiban {

/// A site with its ground, its frame and its time step. It also reads the records, since the cells depend on
/// how hard they shake.
Site read_ground(const SiteSettings &settings, const std::optional<AreaOfInterest> &area, double time_step,
                 std::optional<InputMotion> &motion);

} // namespace jiban
