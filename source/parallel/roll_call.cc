#include "parallel/roll_call.h"

#include <unistd.h>

#include <iostream>
#include <sstream>

namespace jiban {

namespace {

constexpr double seconds_to_answer = 10, seconds_to_object = 2;

template <typename Test>
bool comes_within(const double seconds, const Test &test) {
  int done = 0;
  const double start = MPI_Wtime();
  for (test(&done); done == 0 && MPI_Wtime() - start < seconds; test(&done))
    usleep(1000);
  return done != 0;
}

} // namespace

std::string error_text(const std::exception &error) {
  if (dynamic_cast<const std::bad_alloc *>(&error) != nullptr)
    return "Out of memory. Use a smaller model or more machines.";
  const auto *of_deal_ii = dynamic_cast<const dealii::ExceptionBase *>(&error);
  if (of_deal_ii == nullptr)
    return error.what();
  std::stringstream info;
  of_deal_ii->print_info(info);
  std::string text = "deal.II failed:";
  for (std::string word; info >> word;)
    text += ' ' + word;
  return text;
}

bool RollCall::all_answer() const {
  MPI_Request request;
  MPI_Ibarrier(*own, &request);
  return comes_within(seconds_to_answer, [&](int *done) { MPI_Test(&request, done, MPI_STATUS_IGNORE); });
}

void RollCall::abort(const std::string &line, const int status) const {
  std::vector<MPI_Request> requests(dealii::Utilities::MPI::n_mpi_processes(*own));
  for (unsigned int rank = dealii::Utilities::MPI::this_mpi_process(*own) + 1; rank < requests.size(); ++rank)
    MPI_Isend(nullptr, 0, MPI_BYTE, rank, 0, *own, &requests[rank]);
  if (comes_within(seconds_to_object,
                   [&](int *done) { MPI_Iprobe(MPI_ANY_SOURCE, 0, *own, done, MPI_STATUS_IGNORE); }))
    sleep(seconds_to_answer);
  else
    std::cerr << line + '\n';
  MPI_Abort(*own, status);
  std::abort();
}

} // namespace jiban
