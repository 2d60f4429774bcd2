#pragma once

#include "output/strain_output.h"

namespace jiban {

/// The 1D response of the ground under each receiver, at the receiver's depth.
struct CompanionColumns {
  std::vector<MotionHistory> histories;
  ByDepth peak_strains;
};

/// Shakes the columns on the calling rank alone, and writes `columns/NAME.csv`. `motion` holds the frame's
/// acceleration at the start and at the end of each step, of which `lead_steps` come before time zero. Throws
/// RunError.
CompanionColumns solve_companion_columns(const Ground &ground, const SoilLaws &laws,
                                         const SteppingSettings &settings, double time_step,
                                         const std::vector<TimeStepper::Acceleration> &motion,
                                         std::size_t lead_steps, const std::vector<PlacedReceiver> &receivers,
                                         const ResultsFolder &folder);

} // namespace jiban
