#pragma once

#include <jiban/study/site.h>

namespace jiban {

/// What a rank takes without any model.
inline constexpr double bytes_per_rank = 2.4e8;

double estimate_unknowns(const Ground &ground);

/// About how many bytes a run takes, over all ranks. Throws InputError if its sparse matrix could not be
/// numbered.
double estimate_memory(const SiteSettings &settings, const Site &site, unsigned int n_ranks);

/// Throws InputError on all ranks if a machine's share of the bytes exceeds its memory.
void refuse_if_beyond_memory(double bytes, double unknowns, MPI_Comm communicator);

/// The sum over all ranks of the most resident memory that each has had.
double peak_memory(MPI_Comm communicator);

} // namespace jiban
