#include "study/earlier_defaults.h"

#include "output/checkpoint_folder.h"

#include <jiban/mesh/collective.h>

namespace jiban {

void migrate_run(nlohmann::ordered_json &run) {
  if (run.contains("inherited"))
    return;
  const std::map<std::string, std::string> defaults_of_format_1 = {
      {"Ground/Base margin", "0"},
      {"Discretization/Run-out time", "0"},
      {"Discretization/Allow for softening", "false"},
      {"Discretization/Spectral radius", "0.8"},
      {"Soil/Loops", "Masing"},
      {"Soil/Elements", "16"},
      {"Soil/Element sets", "1"},
      {"Damping/Band", "0.2, 20"}};
  run["inherited"] = defaults_of_format_1;
  for (const auto &[name, value] : defaults_of_format_1)
    if (auto &physics = run.at("physics"); !physics.contains(name))
      physics[name] = {{"value", value}, {"files", {0, 0}}};
    else if (physics[name].at("default") == true)
      physics[name]["value"] = value;
}

std::map<std::string, std::string> inherit_defaults(Parameters &parameters, MPI_Comm communicator) {
  Warnings damage;
  auto run = CheckpointFolder(parameters.value("Output/Directory"), communicator).choose(damage);
  if (!run)
    return {};
  migrate_run(*run);
  const std::map<std::string, std::string> inherited = run->at("inherited");
  std::vector<std::string> settings;
  for (const auto &[name, value, is_default] : parameters.values())
    if (is_default && inherited.count(name) > 0)
      settings.push_back(name + '=' + inherited.at(name));
  collectively(communicator, [&] { parameters.read(std::nullopt, settings); });
  return inherited;
}

} // namespace jiban
