#pragma once

#include "soil/constant_q.h"

namespace jiban {

/// What a memory keeps of itself, and what it takes of the stress.
struct Mechanism {
  double decay = 0, gain = 0;

  /// What the mean stress has beyond these, where P waves are damped unlike S waves.
  double bulk_decay = 0, bulk_gain = 0;
};

/// Shares of the deviatoric and of the mean stress.
struct Shortfall {
  double shear = 0, bulk = 0;
};

/// Constant-Q damping of one material in time. With the stress S of the operator's moduli and the soil law,
///
///     stress = instant S - sum_k m_k,    dm_k/dt = rate_k (weight_k S - m_k).
///
/// As it is the true stress that relaxes, and not the elastic one, softened soil keeps its damping ratio.
/// Over a step h, the trapezoidal rule gives m1 = y0 + s weight S1, where s = rate h / (2 + rate h) and the
/// memory y0 = (1 - 2 s) m0 + s weight S0 is known in advance. So
///
///     stress1 = (1 - shortfall) S1 - sum_k y0_k,    1 - shortfall = instant - sum_k s_k weight_k.
///
/// The operator's moduli are those for which one step size has no shortfall. Such steps cost no iteration.
class Relaxation {
public:
  struct Spectrum {
    std::vector<double> rates, weights;
    double instant = 1;
    double stiffening = 1; ///< The operator's modulus over that at the reference frequency.
  };

  /// No damping.
  Relaxation() = default;

  /// The deviatoric and the mean stress each follow their model. Both must be for the same band.
  Relaxation(const ConstantQ &of_shear, const ConstantQ &of_bulk, double usual_step);

  std::size_t n_mechanisms() const { return std::max(shear.rates.size(), bulk.rates.size()); }

  /// How many numbers each point remembers, in the manner of a SoilLaw.
  std::size_t state_size() const { return 6 * n_mechanisms(); }

  /// What takes the memories from one step to the next of the same size.
  std::vector<Mechanism> mechanisms(double step) const;

  /// What turns the memories for a step of one size into those for another, given the stress at its start.
  std::vector<Mechanism> conversion(double from, double to) const;

  Shortfall shortfall(double step) const;

  Spectrum shear, bulk;
};

/// Whether a step differs from the usual one by more than rounding.
inline bool has_shortfall(const double step, const double usual_step) {
  return std::abs(step - usual_step) > 1e-9 * step;
}

} // namespace jiban
