// The response of a district: nonlinear 3D ground, and a hysteretic building on each footprint.
//
// The ground is that of ground_amplification. The buildings are one more part of its time loop: at each trial
// of a step they take the motion of the ground under their footprints, and answer with their shear, weight
// and overturning moment. README.md beside this file has the introduction and the results.

#include <jiban/study/city.h>
#include <jiban/study/simulation.h>
#include <jiban/study/suite.h>

int main(int argc, char **argv) {
  using namespace jiban;

  Parameters parameters;
  SiteSettings settings(parameters);
  CitySettings city_settings(parameters);
  Program program{
      "city_response",
      "Computes the response of a district's ground and buildings to an earthquake record or a fault."};
  program.can_resume = true;

  return run_program(argc, argv, program, parameters, [&](const Invocation &invocation) {
    // The footprints are read first, since the projection and the extent of the ground follow from them. Each
    // gets a design from the table of types, or a reason why it is dropped.
    City city = read_city(settings, city_settings, parameters, invocation.communicator);
    print_district(invocation.log, city.district);
    Suite suite(invocation, settings, city.site, parameters);
    std::optional<Simulation> simulation;
    const Buildings *buildings = nullptr;
    suite.run([&](Run &run) {
      if (buildings == nullptr) {
        // The mesh knows nothing of the buildings. A footprint may lie within one cell or cover thousands, on
        // one rank or on several.
        simulation.emplace(settings, city.site, run.invocation.communicator);

        // Within one step a tower resists its base more than soft soil does, so an iteration that only fed
        // its forces back would diverge. The part therefore offers the solver a tangent: each building's
        // storeys, condensed onto the five motions of its base. What that leaves out, the yielding, only
        // softens.
        buildings =
            &simulation->add("buildings", std::make_unique<Buildings>(city.district, simulation->space(),
                                                                      city_settings.coupling));
      }

      // The ground has the results of any site study. One more observer adds those of the buildings.
      simulation->run(run, {observe_buildings(*buildings, run).get()});
    });
  });
}
