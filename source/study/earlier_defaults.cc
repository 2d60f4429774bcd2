#include "study/earlier_defaults.h"

#include "io/checkpoint_folder.h"

#include <jiban/parallel/collective.h>

namespace jiban {

void migrate_run(nlohmann::ordered_json &run) {
  auto &physics = run.at("physics");
  for (const auto &[name, value] :
       {std::pair{"Discretization/Integrator", "implicit"}, {"Ground/Absorbing layers", "false"}})
    if (!physics.contains(name))
      physics[name] = {{"value", value}, {"files", {0, 0}}};
  if (run.contains("inherited"))
    return;
  std::map<std::string, std::string> defaults_of_format_1 = {
      {"Ground/Base margin", "0"},
      {"Ground/North", "grid"},
      {"Ground/Profile headings",
       "name, thickness, bottom, vs, vp, density, damping, hmax, reference_strain, curve"},
      {"Discretization/Allow for softening", "false"},
      {"Discretization/Run-out time", "0"},
      {"Discretization/Spectral radius", "0.8"},
      {"Soil/Loops", "Masing"},
      {"Soil/Elements", "16"},
      {"Soil/Element sets", "1"},
      {"Input motion/Directions", "as given"},
      {"Input motion/Start times", "together"},
      {"Damping/Band", "0.2, 20"},
      {"Buildings/Id field", "id, none"},
      {"Buildings/Height field", "height, none"},
      {"Buildings/Storeys field", "storeys, none"},
      {"Buildings/Type field", "type, none"},
      {"Buildings/Overrides", "all"},
      {"Buildings/Default height", "none"},
      {"Buildings/Length unit", "m"},
      {"Buildings/Screening", "false"},
      {"Buildings/Type codes", "none"}};
  if (physics.contains("Buildings/Types") && physics["Buildings/Types"].at("default") == true)
    defaults_of_format_1["Buildings/Damping"] = "0.05; steel frame: 0.03; tower: 0.02";
  for (const auto &[name, value] : defaults_of_format_1)
    if (!physics.contains(name))
      physics[name] = {{"value", value}, {"files", {0, 0}}};
    else if (physics[name].at("default") == true)
      physics[name]["value"] = value;
  run["inherited"] = defaults_of_format_1;
}

std::map<std::string, std::string> inherit_defaults(Parameters &parameters, MPI_Comm communicator) {
  Warnings damage;
  auto run = CheckpointFolder(parameters.value("Output/Directory"), communicator).choose(damage);
  if (!run)
    return {};
  migrate_run(*run);
  std::map<std::string, std::string> inherited = run->at("inherited");
  std::vector<std::string> settings;
  for (const auto &[name, value, is_default] : parameters.values())
    if (is_default && inherited.count(name) > 0)
      settings.push_back(name + '=' + inherited.at(name));
  // The state of one scheme is of no use to another, whatever the solver's settings now suggest.
  for (const std::string name : {"Discretization/Integrator", "Discretization/Element",
                                 "Discretization/Degree", "Ground/Absorbing layers"})
    if (const std::string value = normalize_name(parameters.value(name));
        value.empty() || value == "automatic")
      settings.push_back(name + '=' + run->at("physics").at(name).at("value").get<std::string>());
  collectively(communicator, [&] { parameters.read(std::nullopt, settings); });
  return inherited;
}

} // namespace jiban
