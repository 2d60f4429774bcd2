#include <jiban/base/text.h>
#include <jiban/study/program.h>

#include <boost/algorithm/string/replace.hpp>
#include <sys/wait.h>

#include <array>
#include <cstdio>

/// Other projects' programs get this from cmake/jibanPrefix.cmake.
extern "C" __attribute__((weak)) const char *jiban_prefix();

namespace jiban {

namespace {

namespace fs = std::filesystem;

/// The script's exit status if it wrote only text and tables.
constexpr int without_plots = 3;

std::string shell_word(const std::string &text) {
  return "'" + boost::replace_all_copy(text, "'", "'\\''") + "'";
}

/// The exit status of a command, and the last line that it printed.
std::pair<int, std::string> run(const std::string &command) {
  // NOLINTNEXTLINE(cert-env33-c): every word of the command is quoted.
  FILE *pipe = popen((command + " </dev/null 2>&1").c_str(), "r");
  if (pipe == nullptr)
    return {-1, "no process could be started"};
  std::string last;
  for (std::array<char, 1024> line; std::fgets(line.data(), line.size(), pipe) != nullptr;)
    last = trim(line.data());
  const int status = pclose(pipe);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, last};
}

fs::path find_script() {
  std::error_code ignored;
  const fs::path name = "share/jiban/jiban_report",
                 beside = fs::read_symlink("/proc/self/exe", ignored).parent_path().parent_path() / name;
  return jiban_prefix == nullptr || fs::exists(beside, ignored) ? beside : jiban_prefix() / name;
}

} // namespace

std::string write_html_report(const fs::path &folder) {
  // Debian's matplotlib serves Debian's Python, which need not be the first on PATH.
  const char *chosen = std::getenv("JIBAN_PYTHON");
  const auto candidates = chosen != nullptr ? std::vector<std::string>{chosen}
                                            : std::vector<std::string>{"/usr/bin/python3", "python3"};
  bool has_text = false;
  std::string cause;
  for (const std::string &python : candidates) {
    const auto [status, message] =
        run(concat(shell_word(python), " -B ", shell_word(find_script()), ' ', shell_word(folder)));
    if (status == 0)
      return {};
    has_text = has_text || status == without_plots;
    cause = cause.empty() ? message : cause;
  }
  return (has_text ? "report.html has no plots" : "report.html was not written (" + cause + ")") +
         ". Install Python 3 with matplotlib, or name one that has it in JIBAN_PYTHON.";
}

} // namespace jiban
