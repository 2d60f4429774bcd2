#pragma once

#include "study/fading.h"
#include "study/local_observer.h"

namespace jiban {

/// Watches whether the motion of a mesh has died away.
class Decay : public LocalObserver {
public:
  Decay(const Site &site, const Space &space, const TimeStepper &stepper);

  void select_nodes(NodeSelection &selection) const override { probes.list_nodes(selection.rates); }
  void serialize(Archive &archive) override { fading.serialize(archive); }
  void record(std::size_t step, const State &state) override;

  void finish(Summary &summary) override { fading.finish(summary); }

  /// Whether the run is complete after this step.
  bool ends_run(const std::size_t step) const { return fading.ends_run(step); }

private:
  const Site &site;
  const TimeStepper &stepper;
  MPI_Comm communicator;
  std::vector<dealii::Point<3>> places;
  Probes probes;
  Fading fading;
};

} // namespace jiban
