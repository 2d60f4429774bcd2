#pragma once

#include "study/local_observer.h"

namespace jiban {

/// Watches whether the motion has died away. It follows the largest acceleration and velocity in the model
/// and both at some places, all relative to the input motion, and each against its own peak.
class Decay : public LocalObserver {
public:
  Decay(const Site &site, const Space &space, const TimeStepper &stepper);

  void select_nodes(NodeSelection &selection) const override { probes.list_nodes(selection.rates); }
  void serialize(Archive &archive) override;
  void record(std::size_t step, const State &state) override;

  /// Warns if the end has cut the motion short.
  void finish(Summary &summary) override;

  /// Whether the run is complete after this step.
  bool ends_run(std::size_t step) const;

private:
  const Site &site;
  const TimeStepper &stepper;
  MPI_Comm communicator;
  std::vector<dealii::Point<3>> places;
  Probes probes;
  std::size_t window;        ///< In steps. Within half its period, even the lowest mode shows its amplitude.
  std::vector<double> peaks; ///< Of acceleration and velocity: in the model, and then at each place.
  std::uint64_t last_felt = 0, last_strong = 0; ///< Steps.
};

} // namespace jiban
