#include "parallel/roll_call.h"
#include "program/core_share.h"
#include "program/stop_signals.h"

#include <jiban/base/machine.h>
#include <jiban/parallel/collective.h>
#include <jiban/study/program.h>

#include <deal.II/base/mpi.h>

#include <boost/program_options.hpp>

#include <csignal>
#include <iostream>

namespace jiban {

namespace {

namespace options = boost::program_options;

options::options_description visible_options(const Program &program) {
  options::options_description list("Options", 100);
  auto add = list.add_options();
  add("set", options::value<std::vector<std::string>>()->value_name("'Section/Name=value'"),
      "change a parameter; may be repeated");
  if (program.is_study) {
    add("check", "read all input, describe the model, and stop");
    add("overwrite", "replace earlier results in the output directory");
  }
  if (program.can_resume)
    add("resume", "go on from the latest checkpoint in the output directory");
  add("print-parameters", "print all parameters with their meaning, and stop");
  add("help,h", "print this, and stop");
  add("version", "print the version, and stop");
  return list;
}

options::variables_map parse(const int argc, char **argv, const Program &program) {
  options::options_description all = visible_options(program);
  all.add_options()("file", options::value<std::string>());
  options::variables_map given;
  try {
    options::store(
        options::command_line_parser(argc, argv)
            .options(all)
            .positional(options::positional_options_description().add("file", 1))
            .style(options::command_line_style::default_style & ~options::command_line_style::allow_guessing)
            .run(),
        given);
  } catch (const options::too_many_positional_options_error &) {
    throw InputError(
        concat("Give one parameter file, and quote a --set that has spaces. See ", program.name, " --help."));
  } catch (const options::error &error) {
    throw InputError(concat(error.what(), ". See ", program.name, " --help."));
  }
  return given;
}

} // namespace

int run_program(int argc, char **argv, const Program &program, Parameters &parameters,
                const std::function<void(const Invocation &)> &body) {
  // PETSc would take the options for its own, and complain of them.
  int name_only = 1;
  const dealii::Utilities::MPI::MPI_InitFinalize mpi(name_only, argv, 1);
  const std::string &name = program.name;
  MPI_Comm world = MPI_COMM_WORLD;
  const bool first = dealii::Utilities::MPI::this_mpi_process(world) == 0;
  std::ostream log(first ? std::cout.rdbuf() : nullptr);
  const RollCall roll_call(world);
  const auto fail = [&](const std::exception &error, const int status) {
    log.flush();
    const std::string line = concat(name, ": error: ", error_text(error));
    if (!roll_call.all_answer())
      roll_call.abort(line, status);
    if (first)
      std::cerr << line + '\n';
    return status;
  };
  // A file that outgrows the job's limit then fails like one on a full disk.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  // A scheduler's warning may come during the set-up, or while the results are written.
  if (program.can_resume)
    for (const int number : {SIGUSR1, SIGUSR2, SIGXCPU})
      StopSignals::note(number);

  std::optional<unsigned int> threads;
  if (program.has_threads)
    parameters.add("Solver/Threads", "automatic",
                   "How many threads each rank has for vectors and tetrahedra. If automatic, its share of "
                   "the cores that it may use, "
                   "and no more than OMP_NUM_THREADS.",
                   [&threads](const std::string &value) { threads = read_thread_count(value); });

  try {
    const options::variables_map given = parse(argc, argv, program);
    if (given.count("help") > 0) {
      log << "Usage: " << name << (program.is_study ? " CASE.prm" : " [CASE.prm]") << " [options]\n\n"
          << program.purpose << "\n\n"
          << visible_options(program);
    } else if (given.count("version") > 0) {
      log << name << " (Jiban) " << JIBAN_VERSION << '\n';
    } else if (given.count("file") > 0 || given.count("print-parameters") > 0 || !program.is_study) {
      const auto file =
          given.count("file") > 0 ? std::optional(given["file"].as<std::string>()) : std::nullopt;
      const auto settings =
          given.count("set") > 0 ? given["set"].as<std::vector<std::string>>() : std::vector<std::string>();
      collectively(world, [&] { parameters.read(file, settings); });
      const bool resume = given.count("resume") > 0;
      const auto inherited =
          resume && parameters.on_resume ? parameters.on_resume() : std::map<std::string, std::string>();
      if (program.has_threads) {
        const unsigned int share = core_share(world);
        set_thread_count(threads.value_or(share));
      }
      limit_library_threads();
      if (given.count("print-parameters") > 0)
        log << parameters.text();
      else
        body({world, log, given.count("check") > 0, given.count("overwrite") > 0, resume, name, inherited});
    } else {
      throw InputError(concat("No parameter file. Run ", name, " CASE.prm, or see ", name, " --help."));
    }
    log.flush();
    return 0;
  } catch (const InputError &error) {
    return fail(error, 2);
  } catch (const std::exception &error) {
    return fail(error, 1);
  }
}

} // namespace jiban
