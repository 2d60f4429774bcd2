#pragma once

#include "study/checkpoints.h"
#include "study/decay.h"

namespace jiban {

/// Tries a step, and throws what a failed one would.
void rehearse(const Site &site, TimeStepper &stepper);

/// Takes the steps of a run from where its checkpoints say until its end, and tells now and then how long
/// that will still take. The decay is one of the observers.
///
/// An error ends the loop, and becomes the summary's failure; one on some ranks only ends the job. A step
/// that fails brings a checkpoint. So does a signal to stop, after the present step, and then a RunError
/// follows.
void shake(const Run &run, TimeStepper &stepper, Checkpoints &checkpoints,
           const std::vector<Observer *> &observers, const Decay &decay, Summary &summary);

} // namespace jiban
