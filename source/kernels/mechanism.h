#pragma once

namespace jiban::kernels {

/// What a memory of constant-Q damping keeps of itself in a step, and what it takes of the stress.
struct Mechanism {
  double decay, gain;

  /// What the mean stress has beyond these, where P waves are damped unlike S waves.
  double bulk_decay = 0, bulk_gain = 0;
};

} // namespace jiban::kernels
