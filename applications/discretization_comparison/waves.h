#pragma once

#include <jiban/operators/discretization.h>

#include <mpi.h>

namespace comparison {

/// The edge of the two cubes, a soft one on a stiff one, in wavelengths of the soft one.
constexpr double wavelengths_per_edge = 2;

struct WaveOutcome {
  double error;   ///< Of the displacement after the last step, relative and in the L2 norm.
  double seconds; ///< Of the set-up and all steps.
};

/// Steps a steady shear wave that comes up at a slant, and is refracted where its speed halves. All ranks
/// call it.
WaveOutcome carry_wave(const jiban::Discretization &discretization, unsigned int cells_per_edge,
                       bool is_explicit, MPI_Comm communicator);

} // namespace comparison
