#pragma once

#include <jiban/study/summary.h>

namespace jiban {

class Checkpoints;

/// One run of a site under its present excitation: the folder of its results, and its checkpoints. All ranks
/// make all calls.
class Run {
public:
  /// With `--resume` it finds the latest sound checkpoint. It then describes the site in the log. It throws
  /// InputError if results would be lost or the physics differ, and changes no file. The arguments must
  /// outlive it.
  Run(const Invocation &invocation, const SiteSettings &settings, const Site &site,
      const Parameters &parameters);
  ~Run();

  /// There is none with `--check`.
  const ResultsFolder &folder() const { return results.value(); }

  /// How many snapshots the run can have, with those from before a checkpoint.
  std::size_t n_snapshots() const;

  const Invocation &invocation;
  const SiteSettings &settings;
  const Site &site;
  const Parameters &parameters;

private:
  friend class Simulation;
  friend class Suite;
  friend void shake_column(Run &run);

  std::unique_ptr<Checkpoints> checkpoints;
  std::optional<ResultsFolder> results;

  /// Set by a suite that has earlier results to remove. It is called once the run has shown that it can
  /// start.
  std::function<void()> on_start;
};

/// Computes a run whose site has the 1D solver, and writes its results, the summary and the report. All ranks
/// call it.
void shake_column(Run &run);

/// An output of a run. It names its own files and its own state. All ranks make all calls, in this order.
class Observer {
public:
  virtual ~Observer() = default;

  /// Relative to the run's folder. A clash with the user's files stops the run while nothing is lost yet.
  virtual std::vector<std::string> file_names() const { return {}; }

  /// Adds the nodes that record() reads at the steps at which it does not read all. A GPU sends only those.
  virtual void select_nodes(NodeSelection & /*selection*/) const {}
  virtual bool reads_all_nodes(std::size_t /*step*/) const { return true; }

  /// Stores what it remembers in a checkpoint, or takes it from one.
  virtual void serialize(Archive & /*archive*/) {}

  /// From now on it may write into the folder.
  virtual void open() {}

  /// At time zero, and after each nominal step.
  virtual void record(std::size_t /*step*/, const State & /*state*/) {}

  /// After the last step, also of a run that failed.
  virtual void finish(Summary & /*summary*/) {}
};

} // namespace jiban
