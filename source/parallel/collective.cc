#include "parallel/roll_call.h"

#include <jiban/base/error.h>
#include <jiban/parallel/collective.h>

namespace jiban {

void collectively(MPI_Comm communicator, const std::function<void()> &work) {
  int rank = 0, n_ranks = 0;
  MPI_Comm_rank(communicator, &rank);
  MPI_Comm_size(communicator, &n_ranks);

  // The first letter tells the kind of error.
  std::string message;
  try {
    work();
  } catch (const InputError &error) {
    message = std::string("I") + error.what();
  } catch (const std::exception &error) {
    message = "R" + error_text(error);
  }

  int speaker = message.empty() ? n_ranks : rank;
  MPI_Allreduce(MPI_IN_PLACE, &speaker, 1, MPI_INT, MPI_MIN, communicator);
  if (speaker == n_ranks)
    return;
  int length = message.size();
  MPI_Bcast(&length, 1, MPI_INT, speaker, communicator);
  message.resize(length);
  MPI_Bcast(message.data(), length, MPI_CHAR, speaker, communicator);
  if (message[0] == 'I')
    throw InputError(message.substr(1));
  throw RunError(message.substr(1));
}

void on_first_rank(MPI_Comm communicator, const std::function<void()> &work) {
  int rank = 0;
  MPI_Comm_rank(communicator, &rank);
  collectively(communicator, [&] {
    if (rank == 0)
      work();
  });
}

} // namespace jiban
