#include "study/checkpoints.h"

#include <jiban/study/run.h>

namespace jiban {

Run::Run(const Invocation &invocation, const SiteSettings &settings, const Site &site,
         const Parameters &parameters)
    : invocation(invocation), settings(settings), site(site), parameters(parameters) {
  if (!site.suite.empty())
    throw InputError("Input motion/Suite: this program runs one record. Name it in East, North and Up.");
  if (!invocation.check || invocation.resume)
    checkpoints = std::make_unique<Checkpoints>(invocation, settings, site, parameters);
  if (!invocation.check) {
    std::vector<std::string> names = {"summary.json"};
    if (settings.report)
      names.emplace_back("report.html");
    std::vector<std::filesystem::path> inputs;
    for (const auto &[parameter, file] : site.all_input_files())
      inputs.push_back(file);
    results.emplace(settings.directory, names, inputs, invocation.overwrite || invocation.resume,
                    invocation.communicator);
  }
  print_site(invocation.log, site);
}

Run::~Run() = default;

std::size_t Run::n_snapshots() const {
  return checkpoints ? checkpoints->n_snapshots() : 0;
}

} // namespace jiban
