#pragma once

#include <jiban/study/run.h>

namespace jiban {

class StaticStage;

/// All results of the ground that doc/running.md lists, but the summary and the report. They write nothing
/// yet. The arguments must outlive them. All ranks call it.
std::vector<std::unique_ptr<Observer>> observe_ground(const Run &run, const Space &space,
                                                      const SoilLaws &laws, const TimeStepper &stepper,
                                                      const StaticStage *stage);

/// The first of those: the parameters, the curves and the record as the run applies them.
std::unique_ptr<Observer> observe_input(const Run &run, const SoilLaws &laws);

} // namespace jiban
