#pragma once

#include <jiban/program/parameters.h>

#include <mpi.h>

#include <map>
#include <ostream>

namespace jiban {

struct Program {
  std::string name, purpose;

  /// A study needs a parameter file, and has `--check` and `--overwrite`. Other programs only print.
  bool is_study = true;

  /// Whether it has the parameter Solver/Threads. Otherwise it starts with one thread.
  bool has_threads = true;

  /// Whether it has `--resume`, for which it needs Checkpoints.
  bool can_resume = false;
};

/// What a program was started with.
struct Invocation {
  MPI_Comm communicator;
  std::ostream &log;   ///< The terminal on rank 0, and silent elsewhere.
  bool check;          ///< Read everything, describe the model, and stop.
  bool overwrite;      ///< Earlier results may be replaced.
  bool resume;         ///< Go on from a checkpoint if there is one.
  std::string program; ///< Its name.

  /// By parameter: the default of the earlier release with which a resumed run began.
  std::map<std::string, std::string> inherited = {};
};

/// All that the main() of a program with a parameter file has to do. It starts MPI, reads the command line
/// and the parameters, calls `body`, and returns the exit status: 0, 2 for InputError, 1 for any other
/// failure. An error that all ranks throw is printed once. One that only some throw ends the others too.
int run_program(int argc, char **argv, const Program &program, Parameters &parameters,
                const std::function<void(const Invocation &)> &body);

/// Has Python write `report.html` from the results in a folder. Returns a warning if the report or its plots
/// are missing, and otherwise nothing.
std::string write_html_report(const std::filesystem::path &folder);

} // namespace jiban
