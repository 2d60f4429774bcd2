#pragma once

#include <jiban/study/site.h>

namespace jiban {

/// Decides between which steps the run may end, and samples the motion for them. The site must have its
/// ground, its time step, its sources and its receivers. Throws InputError, also for a time function that
/// fails at one of the steps.
void plan_steps(const SiteSettings &settings, const InputMotion &motion, Site &site);

/// Lets the run last so much longer in any case, within its bound.
void wait_for_response(double time, Site &site);

/// Those after time zero, with the usual run-out.
double count_likely_steps(const Site &site);

/// Of the layers that have cells.
double fastest_shear_speed(const Ground &ground);

} // namespace jiban
