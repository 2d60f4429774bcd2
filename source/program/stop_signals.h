#pragma once

#include <array>
#include <atomic>
#include <csignal>

namespace jiban {

/// While it lives, SIGTERM, SIGINT and SIGHUP only leave a note.
class StopSignals {
public:
  StopSignals() {
    for (unsigned int k = 0; k < numbers.size(); ++k) {
      sigaction(numbers[k], nullptr, &earlier[k]);
      note(numbers[k]);
    }
    // Ctrl-C also ends a program that reads the log.
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  }

  StopSignals(const StopSignals &) = delete;
  StopSignals &operator=(const StopSignals &) = delete;

  // A signal often comes twice, from a shell and from a launcher. The second must not cut the exit short.
  ~StopSignals() {
    for (unsigned int k = 0; k < numbers.size() && received == 0; ++k)
      sigaction(numbers[k], &earlier[k], nullptr);
  }

  /// Lets a signal leave a note from now on.
  static void note(const int number) {
    struct sigaction action = {};
    action.sa_handler = [](int) { received = 1; };
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
  }

  /// On this rank.
  static bool has_note() { return received != 0; }

private:
  static constexpr std::array<int, 3> numbers = {SIGTERM, SIGINT, SIGHUP};
  static inline std::atomic<int> received = 0;
  std::array<struct sigaction, 3> earlier{};
};

} // namespace jiban
