#pragma once

#include "study/softening.h"

#include <jiban/study/site.h>

namespace jiban {

/// As read_ground(), with the element and the integrator that the settings name, or else the cheapest of
/// those that are as accurate as implicit steps on tetrahedra. Throws InputError.
Site choose_scheme(const SiteSettings &settings, const std::optional<AreaOfInterest> &area, double time_step,
                   Absorbing absorbing, const ShakingPeaks &peaks);

/// As the parameter spells it.
const char *name_of(Integrator integrator);

} // namespace jiban
