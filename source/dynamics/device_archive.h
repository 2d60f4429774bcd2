#pragma once

#include "device/stepper.h"
#include "dynamics/relaxation.h"

namespace jiban {

/// The history of a device in a checkpoint, as the processor's engine and the parts of GroundParts store
/// theirs.
class DeviceArchive {
public:
  explicit DeviceArchive(const device::Model &model);

  void serialize(Archive &archive, device::History &history, const Partitioner &layout) const;

private:
  /// The cells that one part has on the processor.
  struct Soil {
    std::vector<unsigned int> cells;
    std::vector<unsigned int> n_memories; ///< For each point of those.
    bool relaxes = false;                 ///< On any rank.
  };

  std::array<Soil, 2> soils; ///< Those that yield, and the others.
  Relaxations relaxations;
  bool is_explicit;
};

} // namespace jiban
