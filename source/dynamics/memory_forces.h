#pragma once

#include "parallel/vector_operations.h"

#include <jiban/base/error.h>
#include <jiban/dynamics/part.h>
#include <jiban/integrators/archive.h>

namespace jiban {

/// Follows a step of the size that the damping was set up for, through the pieces that it may be cut into.
class NominalStep {
public:
  explicit NominalStep(const double size) : size(size) {}

  bool is_due(const double time) const { return time - start > (1 - slack) * size; }

  /// How much of it has passed at a time.
  double share(const double time) const {
    if (time - start > (1 + slack) * size)
      throw InputError("Constant-Q damping was set up for a shorter time step than the one that is taken.");
    return is_due(time) ? 1 : (time - start) / size;
  }

  void restart(const double time) { start = time; }

  void serialize(Archive &archive) { archive.values("nominal step", start); }

private:
  static constexpr double slack = 1e-3;
  double size, start = 0;
};

/// The forces of relaxation. They are renewed once in each nominal step, and vary linearly over the pieces of
/// one that is cut, so the operator's moduli hold for any piece.
class MemoryForces {
public:
  explicit MemoryForces(const double time_step) : clock(time_step) {}

  bool is_due(const double time) const { return clock.is_due(time); }

  void start(const State &state) {
    clock.restart(state.time);
    previous.reinit(0);
    next.reinit(0);
  }

  void add_to(Vector<double> &load, const Step &step) const {
    const double share = clock.share(step.end_time);
    if (next.size() == 0)
      return;
    add(load, share, next);
    if (share < 1)
      add(load, 1 - share, previous);
  }

  /// Begins the next nominal step, and returns a zero vector to fill with the forces at its end.
  Vector<double> &renew(const State &state) {
    clock.restart(state.time);
    if (next.size() == 0) {
      next.reinit(state.displacement);
      previous.reinit(state.displacement);
    }
    previous.swap(next);
    set_zero(next);
    return next;
  }

  void serialize(Archive &archive) {
    clock.serialize(archive);
    archive.fields("memory forces", {&previous, &next});
  }

private:
  NominalStep clock;
  Vector<double> previous, next;
};

} // namespace jiban
