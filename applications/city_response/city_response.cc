// The response of a district: nonlinear 3D ground, and a hysteretic building on each footprint.
//
// The ground is that of ground_amplification. The buildings are one more part of its time loop: at each trial
// of a step they take the motion of the ground under their footprints, and answer with their shear, weight
// and overturning moment. README.md beside this file has the introduction and the results.

#include <jiban/city/building_output.h>
#include <jiban/study/city.h>
#include <jiban/study/shake.h>
#include <jiban/study/site_output.h>

namespace {

using namespace jiban;

class CityResponse {
public:
  // The footprints are read first, since the projection and the extent of the ground follow from them. Each
  // gets a design from the table of types, or a reason why it is dropped.
  CityResponse(const Invocation &invocation, const SiteSettings &settings, const CitySettings &city_settings,
               Parameters &parameters)
      : invocation(invocation), settings(settings), coupling(city_settings.coupling), parameters(parameters),
        city(read_city(settings, city_settings, parameters, invocation.communicator)), site(city.site),
        laws(site.ground.soil_laws()) {}

  void run() {
    if (invocation.check) {
      if (invocation.resume)
        Checkpoints::check(invocation, settings, site, parameters);
      describe();
      return;
    }
    Checkpoints checkpoints(invocation, settings, site, parameters);
    const ResultsFolder folder = reserve_results(invocation, settings, site, checkpoints,
                                                 BuildingOutput::file_names(checkpoints.n_snapshots()));
    describe();
    make_ground();
    make_buildings();
    make_time_loop();
    make_output(folder);
    start(checkpoints);
    solve(checkpoints);
    finish(folder);
  }

private:
  void describe() const {
    print_district(invocation.log, city.district);
    print_site(invocation.log, site);
  }

  // The mesh knows nothing of the buildings. A footprint may lie within one cell or cover thousands, on one
  // rank or on several.
  void make_ground() {
    const MeshPlan &plan = *site.ground.plan;
    mesh = plan.make_mesh(invocation.communicator);
    if (settings.hexahedral_coarse_levels && plan.discretization.element == Element::tetrahedron)
      background = plan.make_background(*mesh);
    body = std::make_unique<Body>(*mesh, plan.discretization, site.ground.elastic_model(), background.get());
  }

  // Within one step a tower resists its base more than soft soil does, so an iteration that only fed its
  // forces back would diverge. The solver therefore gets the ground's operator with each building's storeys
  // condensed onto the five motions of its base. What it does not know, the yielding, only softens.
  void make_buildings() {
    buildings =
        std::make_unique<Buildings>(std::move(city.district), body->space(), coupling, site.motion.front());
    solver = buildings->make_solver(*body, settings.solver);
  }

  // The shaking comes from a record at the base, from sources such as a fault, or from both.
  void make_time_loop() {
    stepper = std::make_unique<TimeStepper>(body->fine_operator(), *solver, body->nodal_masses(),
                                            site.stepping, site.motion.front());
    ground = std::make_unique<GroundParts>(site.ground, *body, laws, site.stepping, site.motion.front());
    ground->add_to(*stepper);
    sources = place_sources(site, settings.time_function, body->space());
    stepper->add(*sources);
    stepper->add(*buildings);
    stepper->prepare(site.time_step);
  }

  // The ground has the results of any site study, the map of SI values among them. The buildings add theirs.
  void make_output(const ResultsFolder &folder) {
    ground_output = std::make_unique<SiteOutput>(settings, site, parameters, body->space(), laws, folder);
    building_output = std::make_unique<BuildingOutput>(*buildings, folder, invocation.communicator);
    summary = std::make_unique<Summary>(body->space(), parameters, solver->description());
  }

  // The buildings are a part of the time loop, so their storeys and their peaks are in its checkpoint. They
  // are stored by footprint, and may go on on another rank.
  void start(Checkpoints &checkpoints) {
    rehearse(site, *stepper, checkpoints);
    checkpoints.start(body->space(), [this](Archive &archive) {
      stepper->serialize(archive);
      ground_output->serialize(archive);
      building_output->serialize(archive);
      summary->serialize(archive);
    });
    ground_output->open(checkpoints);
    summary->setup_seconds = clock.elapsed();
    print_model(invocation.log, *summary);
  }

  // The buildings keep their own peaks, so only their pictures are due on the way.
  void solve(Checkpoints &checkpoints) {
    shake(invocation, site, *stepper, checkpoints, *summary, [this](const std::size_t step) {
      ground_output->record(step, *stepper);
      if (site.has_snapshot_at(step))
        building_output->write_snapshot(step * site.time_step);
    });
  }

  // The tables have a row for each footprint of the input, also for those that were dropped.
  void finish(const ResultsFolder &folder) {
    summary->sections.push_back(summarize_buildings(*buildings, building_output->write_tables()));
    ground_output->finish(*summary);
    summary->levels = solver->levels();
    summary->peak_strains = ground->peak_strains();
    report_results(invocation, settings, site, *summary, folder);
  }

  const Stopwatch clock;
  const Invocation &invocation;
  const SiteSettings &settings;
  const Coupling coupling;
  const Parameters &parameters;
  City city;
  const Site &site;
  const SoilLaws laws;

  // Each of these refers to earlier ones, and is destroyed before them.
  std::unique_ptr<dealii::Triangulation<3>> mesh, background;
  std::unique_ptr<Body> body;
  std::unique_ptr<Buildings> buildings;
  std::unique_ptr<Solver<double>> solver;
  std::unique_ptr<GroundParts> ground;
  std::unique_ptr<Part> sources;
  std::unique_ptr<TimeStepper> stepper;
  std::unique_ptr<SiteOutput> ground_output;
  std::unique_ptr<BuildingOutput> building_output;
  std::unique_ptr<Summary> summary;
};

} // namespace

int main(int argc, char **argv) {
  Parameters parameters;
  SiteSettings settings(parameters);
  CitySettings city_settings(parameters);
  Program program{
      "city_response",
      "Computes the response of a district's ground and buildings to an earthquake record or a fault."};
  program.can_resume = true;
  return run_program(argc, argv, program, parameters, [&](const Invocation &invocation) {
    CityResponse(invocation, settings, city_settings, parameters).run();
  });
}
