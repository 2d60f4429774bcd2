#pragma once

#include <deal.II/base/mpi.h>

#include <string>

namespace jiban {

/// The message for an exception of any kind, on one line and without a stack trace.
std::string error_text(const std::exception &error);

/// Finds out whether all ranks know of a failure. Those that do not are waiting in some other call, for ever.
class RollCall {
public:
  /// All ranks make it.
  explicit RollCall(MPI_Comm communicator) : own(communicator) {}

  /// Whether all ranks call this within some seconds. If not, nothing but abort() may follow.
  bool all_answer() const;

  /// Ends the job. Of the ranks that call this, the lowest prints its line.
  [[noreturn]] void abort(const std::string &line, int status) const;

private:
  dealii::Utilities::MPI::DuplicatedCommunicator own;
};

} // namespace jiban
