#pragma once

#include <jiban/study/checkpoints.h>
#include <jiban/study/summary.h>

namespace jiban {

/// If the run is about to replace earlier results, this tries a step first, and throws what a failed one
/// would. It comes before Checkpoints::start(), and leaves the time loop as it is.
void rehearse(const Site &site, TimeStepper &stepper, const Checkpoints &checkpoints);

/// Takes the steps of a site from where its checkpoints say until its end, and tells now and then how long
/// that will still take. `record(step)` is called at time zero and after each nominal step.
///
/// An error ends the loop, and becomes the summary's failure; one on some ranks only ends the job. A step
/// that fails brings a checkpoint. So does a signal to stop, after the present step, and then a RunError
/// follows.
void shake(const Invocation &invocation, const Site &site, TimeStepper &stepper, Checkpoints &checkpoints,
           Summary &summary, const std::function<void(std::size_t step)> &record);

} // namespace jiban
