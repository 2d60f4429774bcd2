#include "study/suite_folder.h"

#include <jiban/base/text.h>
#include <jiban/parallel/collective.h>

namespace jiban {

namespace {

constexpr const char *suite_list = "records/.jiban_suite";

} // namespace

SuiteFolder::SuiteFolder(const Invocation &invocation, const SiteSettings &settings, const Site &site,
                         const std::vector<SuiteRecord> &records)
    : invocation(invocation), root(settings.directory), lock(root, invocation.communicator),
      n_cells(std::to_string(std::llround(site.ground.plan->n_cells()))) {
  std::vector<std::filesystem::path> inputs = {settings.suite};
  for (const auto &[parameter, file] : site.input_files)
    inputs.push_back(file);
  for (const SuiteRecord &record : records) {
    folders.insert(record.folder);
    for (const RecordName &name : record.files)
      inputs.push_back(name.file);
  }

  bool may_replace = invocation.overwrite;
  on_first_rank(invocation.communicator, [&] {
    std::error_code ignored;
    const std::vector<std::string> lines = std::filesystem::exists(root / suite_list, ignored)
                                               ? read_lines(root / suite_list)
                                               : std::vector<std::string>();
    may_replace = may_replace || (invocation.resume && !lines.empty());
    for (std::size_t k = 1; k < lines.size(); ++k)
      if (!lines[k].empty() && lines[k][0] != '.' && lines[k].find('/') == std::string::npos)
        folders.insert(lines[k]);
    for (const std::string &name : folders)
      if (const std::filesystem::path folder = root / "records" / name;
          !ResultsFolder::earlier_names(folder).empty()) {
        const ResultsFolder checked(folder, {}, inputs, may_replace, MPI_COMM_SELF);
        has_results = true;
      }
    if (invocation.resume && has_results && !lines.empty() && lines[0] != n_cells)
      throw InputError(concat("--resume: the earlier records have a mesh of ", lines[0],
                              " cells, and this run one of ", n_cells,
                              ". The mesh follows the ground and the strongest record. Undo the change, or "
                              "pass --overwrite in place of --resume."));
  });
  has_results = dealii::Utilities::MPI::max(has_results ? 1 : 0, invocation.communicator) == 1;

  std::vector<std::string> names = {"summary.json", "parameters.prm", suite_list};
  if (settings.report)
    names.emplace_back("report.html");
  results.emplace(root, names, inputs, may_replace, invocation.communicator);
}

void SuiteFolder::open(const std::string &parameter_text) {
  lock.claim();
  lock.remove_all_but();
  // Otherwise --resume could take a record of an earlier study for one of this.
  on_first_rank(invocation.communicator, [&] {
    for (const std::string &name : folders)
      if (const std::filesystem::path folder = root / "records" / name;
          replaces_results() && !ResultsFolder::earlier_names(folder).empty()) {
        CheckpointFolder::remove_from(folder);
        ResultsFolder(folder, {}, {}, true, MPI_COMM_SELF).open();
      }
  });
  results->open([](const std::string &name) { return name == suite_list; });
  on_first_rank(invocation.communicator, [&] {
    results->write(suite_list, [&](std::ostream &out) {
      out << n_cells << '\n';
      for (const std::string &name : folders)
        out << name << '\n';
    });
    results->write("parameters.prm", [&](std::ostream &out) { out << parameter_text; });
  });
}

} // namespace jiban
