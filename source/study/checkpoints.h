#pragma once

#include <jiban/dynamics/archive.h>
#include <jiban/study/site.h>

namespace jiban {

class CheckpointFolder;

/// The checkpoints of a site study, as doc/restart.md describes them. All ranks make all calls.
class Checkpoints {
public:
  /// Calls the `serialize` of the time loop and of all that remembers anything.
  using Content = std::function<void(Archive &)>;

  /// With `--resume` it chooses the latest sound checkpoint, and says what it found. It throws InputError if
  /// the physics differ from that one's, or if results would be lost, and changes no file. The invocation and
  /// the site must outlive it.
  Checkpoints(const Invocation &invocation, const SiteSettings &settings, const Site &site,
              const Parameters &parameters);
  ~Checkpoints();

  /// The step after which the run goes on: 0 if it starts afresh.
  std::size_t first_step() const { return resumed_step; }

  /// Whether a fresh start will remove earlier results.
  bool replaces_results() const { return resumed_step == 0 && found_results; }

  /// How many snapshots the run can have, with those from before the checkpoint.
  std::size_t n_snapshots() const { return count_snapshots(site.excitation.n_steps()); }

  /// Comes before the results folder is opened. It loads the content if the run resumes, and otherwise
  /// removes earlier checkpoints. Whatever the content refers to must live until the last step.
  void start(const Space &space, Content content);

  /// The same for a run that needs no checkpoints.
  void start_afresh();

  /// Whether an earlier result belongs to the part of the run that is not repeated.
  bool keeps(const std::string &file_name) const;

  /// Writes a checkpoint if the time has come, after the last step, or if any rank wants to stop. It tells
  /// all ranks whether one does. Throws RunError.
  bool after_step(std::size_t step, bool is_last, bool wants_to_stop);

  /// Writes one now. Throws RunError.
  void write(std::size_t step);

  /// That a checkpoint was damaged, or that there was none to resume from.
  const Warnings &warnings() const { return doubts; }

private:
  void resume();
  void require_own_unfinished_run() const;
  std::size_t count_snapshots(std::size_t step) const;

  const Invocation &invocation;
  const Site &site;
  std::filesystem::path directory;
  double interval, last_written = 0;
  std::unique_ptr<CheckpointFolder> folder;
  std::string physics; ///< On rank 0.
  Warnings doubts;
  bool found_results = false;

  std::size_t resumed_step = 0, earlier_snapshots = 0;
  std::set<std::string> restored_files;

  const Space *space = nullptr;
  Content content;
};

} // namespace jiban
