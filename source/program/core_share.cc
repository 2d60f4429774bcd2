#include "program/core_share.h"

#include "base/tasks.h"

#include <jiban/base/error.h>
#include <jiban/base/machine.h>
#include <jiban/base/text.h>

#include <dlfcn.h>
#include <sched.h>

#include <cmath>
#include <cstdlib>
#include <vector>

namespace jiban {

std::optional<unsigned int> read_thread_count(const std::string &text) {
  if (text.empty() || normalize_name(text) == "automatic")
    return std::nullopt;
  const std::optional<double> count = to_number(text);
  if (!count || *count < 1 || *count > most_threads || *count != std::round(*count))
    throw InputError(
        concat("'", text, "' is neither automatic nor a whole number from 1 to ", most_threads, "."));
  return *count;
}

unsigned int core_share(MPI_Comm communicator) {
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  sched_getaffinity(0, sizeof(allowed), &allowed);
  std::vector<int> users(CPU_SETSIZE);
  for (int core = 0; core < CPU_SETSIZE; ++core)
    users[core] = CPU_ISSET(core, &allowed) ? 1 : 0;

  MPI_Comm machine;
  int n_ranks = 1;
  MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_size(machine, &n_ranks);
  MPI_Allreduce(MPI_IN_PLACE, users.data(), CPU_SETSIZE, MPI_INT, MPI_SUM, machine);
  MPI_Comm_free(&machine);

  double share = 0;
  for (int core = 0; core < CPU_SETSIZE; ++core)
    share += CPU_ISSET(core, &allowed) ? 1. / users[core] : 0;
  share = std::min(share, core_quota() / n_ranks);
  if (const char *limit = std::getenv("OMP_NUM_THREADS"); limit != nullptr && std::atoi(limit) > 0)
    share = std::min<double>(share, std::atoi(limit));
  return std::max(1, int(share + 1e-6));
}

void limit_library_threads() {
  // Which BLAS a program gets is decided only when it starts.
  const auto call = [](const char *name, const int argument) {
    if (void *function = dlsym(RTLD_DEFAULT, name))
      reinterpret_cast<void (*)(int)>(function)(argument);
  };
  call("openblas_set_num_threads", 1);
  call("omp_set_max_active_levels", 0);
}

} // namespace jiban
