#pragma once

#include "io/checkpoint_folder.h"

#include <jiban/io/results_folder.h>
#include <jiban/study/site.h>

#include <set>

namespace jiban {

/// The output directory of a suite. A hidden file in `records` holds the number of cells and the folders of
/// the suite's records, so that no other results there are removed. All ranks make all calls.
class SuiteFolder {
public:
  /// Changes nothing yet. Throws InputError if results would be lost, or would be of two meshes.
  SuiteFolder(const Invocation &invocation, const SiteSettings &settings, const Site &site,
              const std::vector<SuiteRecord> &records);

  /// Whether open() will remove results of records.
  bool replaces_results() const { return has_results && !invocation.resume; }

  /// Removes the earlier statistics, and without `--resume` the earlier records too.
  void open(const std::string &parameter_text);

  std::optional<ResultsFolder> results;

private:
  const Invocation &invocation;
  std::filesystem::path root;
  CheckpointFolder lock;
  std::string n_cells;
  std::set<std::string> folders; ///< Those of this table and of the earlier ones.
  bool has_results = false;
};

} // namespace jiban
