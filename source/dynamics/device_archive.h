#pragma once

#include "device/stepper.h"
#include "dynamics/memory_forces.h"

namespace jiban {

/// The history of a device in a checkpoint, as the processor's engine and the parts of GroundParts store
/// theirs.
class DeviceArchive {
public:
  explicit DeviceArchive(const device::Model &model);

  /// `clock` is empty without constant-Q damping. `layout` is a vector of the space.
  void serialize(Archive &archive, device::History &history, std::optional<NominalStep> &clock,
                 const Vector<double> &layout) const;

private:
  /// The cells that one part has on the processor.
  struct Soil {
    std::vector<unsigned int> cells;
    std::vector<unsigned int> n_memories; ///< For each point of those.
    bool relaxes = false;                 ///< On any rank.
  };

  std::array<Soil, 2> soils; ///< Those that yield, and the others.
};

} // namespace jiban
