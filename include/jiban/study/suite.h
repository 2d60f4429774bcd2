#pragma once

#include <jiban/study/run.h>

namespace jiban {

/// The records of a study: a single one, whose results fill the output directory, or a table of them. Each of
/// those gets a folder in `records`, and `statistics` sums them up. All ranks make all calls.
class Suite {
public:
  /// The arguments must outlive it, and it must outlive all that is set up for its runs. From run to run it
  /// changes the site's excitation, and the settings and parameters that name the record and its folder.
  Suite(const Invocation &invocation, SiteSettings &settings, Site &site, Parameters &parameters);
  Suite(const Suite &) = delete;
  Suite &operator=(const Suite &) = delete;
  ~Suite();

  /// Describes the study, and unless that is all that `--check` asks for, has `shake` complete the run of
  /// each record. Groups of ranks share the records, so the runs that one rank sees have the communicator of
  /// its group. With `--resume`, finished records are left as they are. If some fail, a RunError follows
  /// after the statistics of the others.
  void run(const std::function<void(Run &)> &shake);

private:
  void select(const SuiteRecord &record, MPI_Comm communicator);
  std::vector<unsigned int> check_records(Warnings &warnings);
  std::vector<std::string> run_records(const std::vector<unsigned int> &waiting,
                                       const std::function<void(Run &)> &shake,
                                       const std::function<void()> &open_folder);

  const Invocation &invocation;
  SiteSettings &settings;
  Site &site;
  Parameters &parameters;
  const SiteSettings given;
  const std::vector<SuiteRecord> records;
  MPI_Comm group = MPI_COMM_NULL;
  bool is_open = false; ///< Whether the folder has been cleared of earlier results.
};

} // namespace jiban
