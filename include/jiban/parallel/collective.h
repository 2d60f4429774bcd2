#pragma once

#include <mpi.h>

#include <functional>

namespace jiban {

/// Runs work that may fail on some ranks only, such as reading or writing a file, and that does not itself
/// communicate. If any rank throws, all throw the error of the lowest such rank: an InputError as it is, and
/// any other as a RunError.
void collectively(MPI_Comm communicator, const std::function<void()> &work);

/// The same for work that only rank 0 does.
void on_first_rank(MPI_Comm communicator, const std::function<void()> &work);

} // namespace jiban
