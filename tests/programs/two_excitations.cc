// A site study, or a district's, that runs a second excitation through the same simulation.

#include <jiban/study/city.h>
#include <jiban/study/simulation.h>

int main(int argc, char **argv) {
  using namespace jiban;
  Parameters parameters;
  SiteSettings settings(parameters);
  CitySettings city_settings(parameters);
  std::vector<std::string> changes;
  parameters.add("Test/Changes", "", "The settings of the second run, with | between them.",
                 [&](const std::string &value) { changes = split(value, '|'); });
  return run_program(
      argc, argv, {"two_excitations", "Runs twice."}, parameters, [&](const Invocation &invocation) {
        const bool has_buildings = !city_settings.footprints.file.empty();
        City city = has_buildings ? read_city(settings, city_settings, parameters, invocation.communicator)
                                  : City{read_site(settings, parameters, invocation.communicator), {}};
        Simulation simulation(settings, city.site, invocation.communicator);
        const Buildings *buildings = nullptr;
        if (has_buildings)
          buildings = &simulation.add(
              "buildings", std::make_unique<Buildings>(city.district, simulation.space(), Coupling::two_way));
        const auto shake = [&] {
          Run run(invocation, settings, city.site, parameters);
          const auto observer =
              has_buildings ? observe_buildings(*buildings, run) : std::make_unique<Observer>();
          simulation.run(run, {observer.get()});
        };
        shake();
        parameters.read(std::nullopt, std::vector(changes));
        read_excitation(settings, city.site, invocation.communicator);
        shake();
      });
}
