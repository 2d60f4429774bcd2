#pragma once

#include "algorithms/vectors.h"

#include <jiban/base/scheme.h>

namespace jiban {

/// The equation M a + C v + K u = loads(t) + response(u), with a linear solver. All ranks make all calls.
template <typename V>
class StepSystem {
public:
  virtual ~StepSystem() = default;

  /// Adds (m M + c C + k K) src to dst.
  virtual void add_product(const Weights &weights, V &dst, const V &src) = 0;

  /// Returns false to ask for a shorter step.
  virtual bool add_loads(const Step &step, V &load) = 0;

  virtual bool responds() const = 0;
  virtual void add_response(const V &displacement, V &force) = 0;

  /// Prepares solve() for the matrix with these weights.
  virtual void set_weights(const Weights &weights) = 0;

  /// Overwrites x, so that the residual is about `reduction` times b. Returns the number of iterations.
  virtual unsigned int solve(V &x, const V &b, double reduction) = 0;
};

template <typename State>
auto vectors_of(State &state) {
  return std::array{&state.displacement, &state.velocity, &state.acceleration, &state.lagged};
}

/// Sets the vectors of `end` to `move(motion, i)` of each entry's motion in `start`. The two may be one.
template <typename V, typename Move>
void move_state(BasicState<V> &end, const BasicState<V> &start, const Move move) {
  const double *const u0 = start.displacement.begin(), *const v0 = start.velocity.begin(),
                      *const a0 = start.acceleration.begin(), *const b0 = start.lagged.begin();
  double *const u = end.displacement.begin(), *const v = end.velocity.begin(),
                *const a = end.acceleration.begin(), *const b = end.lagged.begin();
  for_each_entry(end.displacement, [=] JIBAN_KERNEL(const std::size_t i) {
    const Kinematics motion = move(Kinematics{u0[i], v0[i], a0[i], b0[i]}, i);
    u[i] = motion.displacement;
    v[i] = motion.velocity;
    a[i] = motion.acceleration;
    b[i] = motion.lagged;
  });
}

/// The state at the end of a step with this increment.
template <typename V>
void advance_state(BasicState<V> &end, const BasicState<V> &start, const Scheme scheme, const V &increment) {
  const double *const x = increment.begin();
  move_state(end, start, [=] JIBAN_KERNEL(const Kinematics &motion, const std::size_t i) {
    return scheme.advance(motion, x[i]);
  });
}

/// Subtracts M a + C v + K u.
template <typename V>
void subtract_own_forces(StepSystem<V> &system, V &force, const V &u, const V &v, const V &a) {
  system.add_product({-1, 0, 0}, force, a);
  system.add_product({0, -1, 0}, force, v);
  system.add_product({0, 0, -1}, force, u);
}

/// The masses of a body's nodes: the mass matrix times ones.
template <typename V>
struct NodalMasses {
  /// Sets `force` to the inertial force of a frame's acceleration.
  void set_inertia(V &force, const FrameMotion &frame) const {
    const double x = frame[0].acceleration, y = frame[1 % n_components].acceleration,
                 z = frame[2 % n_components].acceleration, *const m = values.begin();
    double *const f = force.begin();
    for_each_entry(force, [=] JIBAN_KERNEL(const std::size_t i) {
      const unsigned int c = static_cast<unsigned int>(i) % 3;
      f[i] = -m[i] * (c == 0 ? x : c == 1 ? y : z);
    });
  }

  V values;
  unsigned int n_components = 3;
};

} // namespace jiban
