#pragma once

#include <jiban/study/summary.h>

namespace jiban {

/// Judges whether a motion has died away. It follows pairs of acceleration and velocity, relative to the
/// input motion and each against its own peak: the largest in the model, and then those at some places.
class Fading {
public:
  Fading(const Site &site, std::size_t n_places);

  void serialize(Archive &archive);
  void record(std::size_t step, const std::vector<double> &levels);

  /// Whether the run is complete after this step.
  bool ends_run(std::size_t step) const;

  /// Warns if the end has cut the motion short.
  void finish(Summary &summary) const;

private:
  const Site &site;
  std::size_t window; ///< In steps. Within half its period, even the lowest mode shows its amplitude.
  std::vector<double> peaks;
  std::uint64_t last_felt = 0, last_strong = 0; ///< Steps.
};

} // namespace jiban
