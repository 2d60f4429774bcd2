#include "study/checkpoints.h"

#include "io/checkpoint_folder.h"
#include "study/earlier_defaults.h"
#include "study/physics.h"

#include <jiban/io/results_folder.h>
#include <jiban/parallel/collective.h>

#include <boost/algorithm/string.hpp>

namespace jiban {

Checkpoints::Checkpoints(const Invocation &invocation, const SiteSettings &settings, const Site &site,
                         const Parameters &parameters)
    : invocation(invocation), site(site), directory(settings.directory), interval(settings.checkpoint_every),
      folder(std::make_unique<CheckpointFolder>(settings.directory, invocation.communicator)) {
  on_first_rank(invocation.communicator, [&] {
    physics = describe_physics(parameters, site);
    found_results = !ResultsFolder::earlier_names(directory).empty();
  });
  found_results =
      dealii::Utilities::MPI::broadcast(invocation.communicator, found_results, 0) || !folder->is_empty();
  if (invocation.resume)
    resume();
  else if (!folder->is_empty() && !invocation.overwrite)
    throw InputError(
        concat("Output/Directory: ", settings.directory.string(),
               " already holds results. Choose another directory, or pass --resume or --overwrite."));
}

Checkpoints::~Checkpoints() = default;

void Checkpoints::resume() {
  Warnings damage;
  auto run = folder->choose(damage);
  if (!run && !damage.empty() && !invocation.overwrite)
    throw InputError(concat("--resume: no checkpoint can be used. ", boost::join(damage, "; "),
                            ". Restore one, or pass --overwrite in place of --resume."));
  if (!run && found_results && !invocation.overwrite)
    require_own_unfinished_run();
  if (run) {
    migrate_run(*run);
    resumed_step = run->at("step");
    earlier_snapshots = resumed_step > 0 ? run->at("snapshots").get<std::size_t>() : 0;
    if (run->at("program") != invocation.program)
      throw InputError(concat("--resume: the checkpoint is one of ", run->at("program").get<std::string>(),
                              ". Use that program, or another Output/Directory."));
    on_first_rank(invocation.communicator, [&] {
      if (const std::string changes = physics_changes(physics, run->at("physics").dump()); !changes.empty())
        throw InputError(concat("--resume: the run differs from its checkpoint: ", changes,
                                ". Undo that, or pass --overwrite in place of --resume."));
    });
    if (resumed_step > site.excitation.n_steps())
      throw InputError(
          concat("--resume: Discretization/End time or Run-out time ends the run before the checkpoint at ",
                 resumed_step * site.time_step, " s. Raise it, or pass --overwrite in place of --resume."));
  }

  const std::string outcome =
      run ? concat("The run falls back to the previous checkpoint, at ", resumed_step * site.time_step, " s.")
          : "There is no checkpoint to resume from, so the run starts afresh.";
  if (!damage.empty() || (!run && !site.has_column_solver))
    doubts.push_back((damage.empty() ? "" : "The checkpoint " + boost::join(damage, "; ") + ". ") + outcome);
  for (const std::string &doubt : doubts)
    invocation.log << "Warning: " << doubt << '\n';
  if (run)
    invocation.log << "Resuming  from the checkpoint at " << resumed_step * site.time_step << " s"
                   << std::endl;
}

void Checkpoints::require_own_unfinished_run() const {
  on_first_rank(invocation.communicator, [&] {
    const std::optional<std::string> found = changes_since_start(physics, directory);
    const std::string changes = found.value_or("");
    std::error_code ignored;
    // The 1D solver takes a second to give the same again.
    const bool has_ended =
        !site.has_column_solver && std::filesystem::exists(directory / "summary.json", ignored);
    if (has_ended || !found || !changes.empty())
      throw InputError(concat("--resume: there is no checkpoint in ", directory.string(),
                              ", and starting afresh would replace the results of ",
                              has_ended ? "a finished run" : "another run",
                              changes.empty() ? "" : " (" + changes + ")",
                              ". Choose another Output/Directory, or pass --overwrite."));
  });
}

std::size_t Checkpoints::count_snapshots(const std::size_t step) const {
  const std::size_t every = site.excitation.steps_per_snapshot;
  const auto until = [&](const std::size_t last) {
    return std::min(last / every, Excitation::most_snapshots);
  };
  return every == 0 ? 0 : (resumed_step == 0 ? 1 : earlier_snapshots) + until(step) - until(resumed_step);
}

void Checkpoints::start(const Space &space, Content content) {
  this->space = &space;
  this->content = std::move(content);
  if (resumed_step > 0) {
    folder->claim();
    const std::vector<std::string> names = folder->read(space, this->content);
    restored_files.insert(names.begin(), names.end());
  } else {
    start_afresh();
  }
  last_written = MPI_Wtime();
}

void Checkpoints::start_afresh() {
  folder->claim();
  folder->remove_all_but();
  on_first_rank(invocation.communicator, [&] {
    if (!(std::ofstream(directory / physics_file) << physics << std::flush))
      fail_to_write(directory / physics_file);
  });
}

bool Checkpoints::keeps(const std::string &file_name) const {
  const std::size_t number = file_name.find_first_of("0123456789");
  return restored_files.count(file_name) > 0 ||
         (boost::starts_with(file_name, "snapshots/") && number != std::string::npos &&
          std::strtoull(&file_name[number], nullptr, 10) < earlier_snapshots);
}

bool Checkpoints::after_step(const std::size_t step, const bool is_last, const bool wants_to_stop) {
  // An earlier checkpoint must not outlast the end, or --resume could replace the results with shorter ones.
  const bool is_due =
      is_last ? interval > 0 || resumed_step > 0 : interval > 0 && MPI_Wtime() - last_written >= interval;
  enum Wish { go_on, store, stop };
  const int wish = dealii::Utilities::MPI::max<int>(wants_to_stop ? stop
                                                    : is_due      ? store
                                                                  : go_on,
                                                    invocation.communicator);
  if (wish != go_on)
    write(step);
  return wish == stop;
}

void Checkpoints::write(const std::size_t step) {
  using Json = CheckpointFolder::Json;
  const Json run = {{"program", invocation.program},
                    {"version", JIBAN_VERSION},
                    {"step", step},
                    {"time", step * site.time_step},
                    {"snapshots", count_snapshots(step)},
                    {"inherited", invocation.inherited},
                    {"physics", physics.empty() ? Json() : Json::parse(physics)}};
  folder->write(step, run, *space, content);
  last_written = MPI_Wtime();
}

} // namespace jiban
