#include <csignal>

// nohup starts a program with SIGHUP ignored, but PETSc and UCX put their own handlers in its place, UCX even
// before main(). A blocked signal reaches no handler, and threads and child processes inherit the block.

extern "C" void jiban_keep_nohup() {
  struct sigaction inherited;
  sigaction(SIGHUP, nullptr, &inherited);
  if (inherited.sa_handler != SIG_IGN)
    return;
  sigset_t hangup;
  sigemptyset(&hangup);
  sigaddset(&hangup, SIGHUP);
  sigprocmask(SIG_BLOCK, &hangup, nullptr);
}

#ifdef __linux__
__attribute__((section(".preinit_array"), used)) static void (*const at_start)() = jiban_keep_nohup;
#endif
