#pragma once

#include <jiban/study/summary.h>

namespace jiban {

/// Watches whether the motion has died away. It follows the largest acceleration and velocity in the model
/// and the velocity at each receiver, all relative to the input motion, and each against its own peak. All
/// ranks make all calls.
class Decay {
public:
  /// What it remembers is in the summary, and so in a checkpoint.
  Decay(const Site &site, Summary &summary);

  void observe(std::size_t step, const State &state);

  /// Whether the run is complete after this step.
  bool ends_run(std::size_t step) const;

  /// After the last step: a warning if the end has cut the motion short, and otherwise nothing.
  std::string warning(std::size_t step) const;

private:
  const Site &site;
  MPI_Comm communicator;
  Summary::Shaking &shaking;
  Probes receivers;
  std::size_t window; ///< In steps. Within half its period, even the lowest mode shows its amplitude.
};

} // namespace jiban
