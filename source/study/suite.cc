#include "parallel/roll_call.h"
#include "program/stop_signals.h"
#include "solvers/machine_share.h"
#include "study/memory.h"
#include "study/physics.h"
#include "study/records.h"
#include "study/suite_folder.h"
#include "study/suite_results.h"

#include <jiban/base/machine.h>
#include <jiban/parallel/collective.h>
#include <jiban/study/suite.h>

#include <boost/serialization/string.hpp>

#include <fstream>
#include <iomanip>

namespace jiban {

namespace {

/// What the exchanges of a step cost each rank, in unknowns.
constexpr double overhead_of_a_rank = 2e4;

/// The number of groups that finishes soonest, of those whose models fit into memory together.
unsigned int count_groups(const Site &site, const unsigned int n_records, MPI_Comm communicator) {
  const unsigned int n_ranks = dealii::Utilities::MPI::n_mpi_processes(communicator);
  const double room = dealii::Utilities::MPI::min(0.8 * usable_memory() / machine_share(communicator),
                                                  communicator),
               per_group = site.memory_estimate - (n_ranks - 1) * bytes_per_rank;
  const auto time = [&](const unsigned int n) {
    const unsigned int size = n_ranks / n;
    return std::ceil(1. * n_records / n) * (site.has_column_solver ? 1
                                                                   : estimate_unknowns(site.ground) / size +
                                                                         (size > 1 ? overhead_of_a_rank : 0));
  };
  unsigned int best = 1;
  for (unsigned int n = 2;
       n <= std::min(n_ranks, n_records) && site.memory_estimate + (n - 1) * per_group < room; ++n)
    best = time(n) <= time(best) ? n : best;
  return best;
}

/// Whether a folder holds a complete run with these parameters. Those of the solver may differ.
bool is_finished(const std::filesystem::path &folder, const Parameters &parameters) {
  std::ifstream file(folder / "summary.json");
  const auto summary = nlohmann::json::parse(file, nullptr, false);
  if (!summary.is_object() || !summary.value("failure", nlohmann::json()).is_null())
    return false;
  Parameters earlier;
  for (const Parameters::Value &value : parameters.values())
    earlier.add(value.name, value.text, "", [](const std::string &) {});
  earlier.read(folder / "parameters.prm", {});
  constexpr std::array names = {"Discretization/End time", "Discretization/Run-out time", "Output/Periods"};
  return std::all_of(names.begin(), names.end(),
                     [&](const char *name) { return earlier.value(name) == parameters.value(name); });
}

} // namespace

Suite::Suite(const Invocation &invocation, SiteSettings &settings, Site &site, Parameters &parameters)
    : invocation(invocation), settings(settings), site(site), parameters(parameters), given(settings),
      records(std::exchange(site.suite, {})) {}

Suite::~Suite() {
  if (group != MPI_COMM_NULL && std::uncaught_exceptions() == 0)
    MPI_Comm_free(&group);
}

// The parameters become those of a run of this record alone.
void Suite::select(const SuiteRecord &record, MPI_Comm communicator) {
  settings.motion = given.motion.for_record(record);
  settings.directory = given.directory / "records" / record.folder;
  settings.report = false;
  const std::array<std::string, 3> axes = {"East", "North", "Up"};
  for (unsigned int c = 0; c < 3; ++c) {
    const auto &[file, channel] = record.files[c];
    parameters.set_effective("Input motion/" + axes[c],
                             file.string() + (channel.empty() ? "" : ", " + channel));
  }
  parameters.set_effective("Input motion/Suite", "");
  parameters.set_effective("Input motion/Scale", settings.motion.scale);
  parameters.set_effective("Input motion/Unit", settings.motion.unit);
  parameters.set_effective("Output/Directory", settings.directory.string());
  read_excitation(settings, site, communicator);
}

// Returns those that are still to run.
std::vector<unsigned int> Suite::check_records(Warnings &warnings) {
  std::vector<unsigned int> waiting;
  on_first_rank(invocation.communicator, [&] {
    Faults faults;
    for (unsigned int k = 0; k < records.size(); ++k) {
      const bool has_results =
          !ResultsFolder::earlier_names(given.directory / "records" / records[k].folder).empty();
      if (invocation.check || (invocation.resume && has_results))
        select(records[k], MPI_COMM_SELF);
      if (invocation.check && site.target)
        invocation.log << "Scale     " << about(records[k]) << std::setprecision(4) << site.excitation.scale
                       << '\n';
      for (const std::string &warning : invocation.check ? site.excitation.warnings : Warnings())
        warnings.push_back(about(records[k]) + warning);
      if (invocation.resume && has_results) {
        const std::string changes =
            changes_since_start(describe_physics(parameters, site), settings.directory)
                .value_or("they are of another run");
        if (!changes.empty())
          faults.add(concat("--resume: ", about(records[k]),
                            "the run differs from the results in its folder: ", changes,
                            ". Undo that, remove the folder, or pass --overwrite in place of --resume."));
        else if (is_finished(settings.directory, parameters))
          continue;
      }
      waiting.push_back(k);
    }
    faults.refuse();
  });
  return dealii::Utilities::MPI::broadcast(invocation.communicator, waiting, 0);
}

// Returns the failure of each record, which is mostly empty. Earlier results stay until a record has shown
// that it can start, and until then the groups keep in step.
std::vector<std::string> Suite::run_records(const std::vector<unsigned int> &waiting,
                                            const std::function<void(Run &)> &shake,
                                            const std::function<void()> &open_folder) {
  namespace mpi = dealii::Utilities::MPI;
  const unsigned int n_groups = count_groups(site, waiting.size(), invocation.communicator),
                     rank = mpi::this_mpi_process(invocation.communicator),
                     own = rank * n_groups / mpi::n_mpi_processes(invocation.communicator);
  MPI_Comm_split(invocation.communicator, own, rank, &group);
  invocation.log << "Suite     " << records.size() << " record(s), of which " << waiting.size()
                 << " are to run, in " << n_groups << " group(s) of ranks" << std::endl;

  std::ostream silent(nullptr);
  const RollCall roll_call(group);
  std::vector<std::string> failures(records.size());
  for (std::size_t first = 0;
       first < waiting.size() &&
       mpi::max(StopSignals::has_note() ? 1 : 0, is_open ? group : invocation.communicator) == 0;
       first += n_groups) {
    bool has_voted = is_open;
    const auto vote = [&](const bool can_start) {
      if (!std::exchange(has_voted, true) && mpi::max(can_start ? 1 : 0, invocation.communicator) == 1)
        open_folder();
    };
    if (const std::size_t k = first + own; k < waiting.size()) {
      const SuiteRecord &record = records[waiting[k]];
      invocation.log << "Record    " << record.name << " (" << k + 1 << " of " << waiting.size() << ")"
                     << std::endl;
      std::error_code ignored;
      const bool resumes =
          invocation.resume &&
          !std::filesystem::is_empty(given.directory / "records" / record.folder / "checkpoints", ignored) &&
          !ignored;
      const Invocation of_record{
          group, site.has_column_solver ? silent : invocation.log, false, true, resumes, invocation.program};
      try {
        select(record, group);
        Run run(of_record, settings, site, parameters);
        if (!is_open)
          run.on_start = [&] { vote(true); };
        shake(run);
      } catch (const std::exception &error) {
        failures[waiting[k]] = error_text(error);
        if (!roll_call.all_answer())
          roll_call.abort(concat(invocation.program, ": error: ", about(record), failures[waiting[k]]), 1);
      }
    }
    vote(false);
  }
  if (mpi::max(StopSignals::has_note() ? 1 : 0, invocation.communicator) == 1)
    throw RunError("A signal stopped the suite. Go on with --resume.");
  for (const std::vector<std::string> &of_rank : mpi::all_gather(invocation.communicator, failures))
    for (std::size_t k = 0; k < failures.size(); ++k)
      failures[k] = of_rank[k].empty() ? failures[k] : of_rank[k];
  return failures;
}

void Suite::run(const std::function<void(Run &)> &shake) {
  if (records.empty()) {
    if (Run run(invocation, settings, site, parameters); !invocation.check)
      shake(run);
    return;
  }

  const std::string parameter_text = parameters.text();
  site.excitation.warnings.clear();
  print_site(invocation.log, site);
  std::optional<SuiteFolder> folder;
  if (!invocation.check)
    folder.emplace(invocation, given, site, records);
  Warnings warnings;
  const std::vector<unsigned int> waiting = check_records(warnings);
  for (const std::string &warning : warnings)
    invocation.log << "Warning: " << warning << '\n';
  if (invocation.check) {
    invocation.log << "Suite     " << records.size() << " record(s); the estimates are for the first"
                   << std::endl;
    return;
  }

  const auto open_folder = [&] {
    is_open = true;
    folder->open(parameter_text);
  };
  if (!folder->replaces_results())
    open_folder();
  const std::vector<std::string> failures = run_records(waiting, shake, open_folder);
  if (!is_open)
    throw RunError(
        concat(about(records[0]), failures[0], " No record could start, so the earlier results are kept."));
  report_suite(invocation, given, site, records, failures, *folder->results);
}

} // namespace jiban
