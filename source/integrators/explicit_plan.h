#pragma once

#include "integrators/local_steps.h"

#include <jiban/dynamics/time_stepper.h>

namespace jiban {

/// Finds explicit steps that are stable for a body and some parts, wherever they are then taken.
/// All ranks make all calls.
class ExplicitPlan {
public:
  /// The body and the list must outlive it. `stiffening` is that of materials which are in no part. Throws
  /// InputError if explicit steps do not cover the body.
  ExplicitPlan(const Body &body, const SteppingSettings &settings, const std::vector<Part *> &parts,
               double stiffening = 1);

  /// These two are StepEngine's. They plan anew if the size or the parts have changed.
  unsigned int count_pieces(double step_size);
  void prepare(double step_size);

  /// For the implicit steps of the parts.
  double spectral_radius() const;

  std::string description() const;

  const Lumping lumping;
  LocalSteps local_steps;
  CentralDifferences scheme;
  unsigned int revision = 0; ///< Counts the plans.

private:
  bool adapt(double step_size);

  const std::vector<Part *> &parts;
  double least_stiffening, longest_step, given_dissipation;
  double divided_size = 0;
  unsigned int n_pieces = 1;
  std::size_t n_parts = 0;
};

} // namespace jiban
