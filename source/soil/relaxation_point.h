#pragma once

#include "base/portable.h"
#include "soil/relaxation.h"

/// The arithmetic of a Relaxation on a few points at once, for processors and GPUs.
namespace jiban {

/// Turns the stress deficit of a soil law into the stress. `Tensors` is indexed as `[component][point]`.
template <unsigned int n_points, typename Tensors>
JIBAN_INLINE void deficit_to_stress(const double lambda, const double mu, const Tensors &strain,
                                    Tensors &deficit) {
  JIBAN_UNROLL
  for (unsigned int c = 0; c < 3; ++c) {
    JIBAN_SIMD
    for (unsigned int p = 0; p < n_points; ++p) {
      deficit[c][p] =
          lambda * (strain[0][p] + strain[1][p] + strain[2][p]) + 2 * mu * strain[c][p] - deficit[c][p];
      deficit[3 + c][p] = mu * strain[3 + c][p] - deficit[3 + c][p];
    }
  }
}

/// Feeds a stress to the memories of constant-Q damping, and replaces it by their sum: the new one, or the
/// one before. Variable k of point p is `state[k * stride + p]`.
template <unsigned int n_points, unsigned int stride, typename Real = double, bool sums_old = false,
          typename Tensors>
JIBAN_INLINE void advance_memories(const Mechanism *mechanisms, const unsigned int n_mechanisms,
                                   Tensors &stress, float *state) {
  const std::size_t per_component = std::size_t(n_mechanisms) * stride;
  std::array<std::array<Real, n_points>, 6> given, sum{};
  JIBAN_UNROLL
  for (unsigned int c = 0; c < 6; ++c) {
    JIBAN_SIMD
    for (unsigned int p = 0; p < n_points; ++p)
      given[c][p] = stress[c][p];
  }
  for (unsigned int k = 0; k < n_mechanisms; ++k, state += stride) {
    const Real decay = mechanisms[k].decay, gain = mechanisms[k].gain, bulk_decay = mechanisms[k].bulk_decay,
               bulk_gain = mechanisms[k].bulk_gain;
    std::array<Real, n_points> mean{};
    if (bulk_decay != 0 || bulk_gain != 0)
      for (unsigned int c = 0; c < 3; ++c) {
        JIBAN_SIMD
        for (unsigned int p = 0; p < n_points; ++p)
          mean[p] += (bulk_decay * state[c * per_component + p] + bulk_gain * given[c][p]) / 3;
      }
    JIBAN_UNROLL
    for (unsigned int c = 0; c < 6; ++c) {
      float *own = state + c * per_component;
      JIBAN_SIMD
      for (unsigned int p = 0; p < n_points; ++p) {
        const Real memory = decay * own[p] + gain * given[c][p] + (c < 3 ? mean[p] : 0);
        sum[c][p] += sums_old ? own[p] : memory;
        own[p] = static_cast<float>(memory);
      }
    }
  }
  JIBAN_UNROLL
  for (unsigned int c = 0; c < 6; ++c) {
    JIBAN_SIMD
    for (unsigned int p = 0; p < n_points; ++p)
      stress[c][p] = sum[c][p];
  }
}

/// Feeds a stress to the memories, and replaces it by the negative of what remains of it in this step.
template <unsigned int n_points, unsigned int stride, typename Tensors>
JIBAN_INLINE void settle_stress(const Mechanism *mechanisms, const unsigned int n_mechanisms,
                                const Shortfall share, Tensors &stress, float *state) {
  Tensors memory = stress;
  advance_memories<n_points, stride, float, true>(mechanisms, n_mechanisms, memory, state);
  JIBAN_SIMD
  for (unsigned int p = 0; p < n_points; ++p) {
    const double of_mean = (share.bulk - share.shear) / 3 * (stress[0][p] + stress[1][p] + stress[2][p]);
    JIBAN_UNROLL
    for (unsigned int c = 0; c < 6; ++c)
      stress[c][p] = memory[c][p] + (share.shear - 1) * stress[c][p] + (c < 3 ? of_mean : 0);
  }
}

/// Adds to a deficit the shares of the remaining stress that relax within the step.
template <unsigned int n_points, typename Tensors>
JIBAN_INLINE void add_shortfall(const Shortfall share, const double lambda, const double mu,
                                const Tensors &strain, Tensors &deficit) {
  Tensors stress = deficit;
  deficit_to_stress<n_points>(lambda, mu, strain, stress);
  JIBAN_UNROLL
  for (unsigned int c = 0; c < 6; ++c) {
    JIBAN_SIMD
    for (unsigned int p = 0; p < n_points; ++p)
      deficit[c][p] +=
          share.shear * stress[c][p] +
          (c < 3 ? (share.bulk - share.shear) * (stress[0][p] + stress[1][p] + stress[2][p]) / 3 : 0);
  }
}

} // namespace jiban
