#pragma once

#include <mpi.h>

#include <optional>
#include <string>

namespace jiban {

/// A whole number of threads, or nothing for `automatic`. Throws InputError.
std::optional<unsigned int> read_thread_count(const std::string &text);

/// How many threads this rank can run without taking a core from another rank on its machine, and no more
/// than OMP_NUM_THREADS. All ranks call it.
unsigned int core_share(MPI_Comm communicator);

/// Keeps OpenBLAS and the OpenMP of other libraries from starting threads beside the ranks and their own.
void limit_library_threads();

} // namespace jiban
