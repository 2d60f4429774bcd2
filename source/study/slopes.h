#pragma once

#include <jiban/study/site.h>

namespace jiban {

/// Decides whether gravity acts on a site, whose ground is not yet divided into sublayers, and prepares the
/// layers for it. Notes what the ground cannot carry, as far as that is known without a static stage.
void plan_gravity(const SiteSettings &settings, Site &site, Faults &faults);

} // namespace jiban
