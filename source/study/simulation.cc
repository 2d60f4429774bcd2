#include "study/cost.h"
#include "study/decay.h"
#include "study/gravity_observer.h"
#include "study/ground_observers.h"
#include "study/shake.h"

#include <jiban/study/simulation.h>

namespace jiban {

Simulation::Simulation(const SiteSettings &settings, const Site &site, MPI_Comm communicator)
    : Simulation(settings, site, communicator, site.ground.soil_laws()) {}

Simulation::Simulation(const SiteSettings &settings, const Site &site, MPI_Comm communicator, SoilLaws laws)
    : settings(settings), site(site), laws(std::move(laws)),
      mesh(site.ground.plan->make_mesh(communicator, cell_cost(site))),
      background(settings.hexahedral_coarse_levels &&
                         site.ground.plan->discretization.element == Element::tetrahedron
                     ? site.ground.plan->make_background(*mesh)
                     : nullptr),
      ground_body(*mesh, site.ground.plan->discretization,
                  site.ground.elastic_model(site.integrator == Integrator::explicit_steps),
                  background.get()) {
  if (site.has_column_solver)
    throw InputError("The site has the 1D solver, so its runs are for shake_column().");
  if (this->laws.size() != site.ground.profile.layers.size())
    throw InputError("A simulation needs a soil law, or null, for each layer of its ground.");
}

Simulation::~Simulation() = default;

void Simulation::adopt(const std::string &name, std::unique_ptr<Part> part) {
  if (stepper)
    throw InputError("The part '" + name + "' comes after the simulation's first run. Add it before.");
  parts.emplace_back(name, std::move(part));
}

// The order of the parts is that in which checkpoints of format 1 hold them.
void Simulation::make_time_loop() {
  const bool is_explicit = site.integrator == Integrator::explicit_steps;
  if (settings.device.device != Device::cpu) {
    device = std::make_unique<DeviceGround>(settings.device, site.ground, ground_body, laws, settings.solver,
                                            site.stepping, is_explicit);
    stepper = device->make_stepper();
  } else if (is_explicit) {
    ground = std::make_unique<GroundParts>(site.ground, ground_body, laws, site.stepping);
    stepper = std::make_unique<TimeStepper>(ground_body, site.stepping);
    ground->add_to(*stepper);
  } else {
    std::vector<Tangent *> tangents;
    for (const auto &[name, part] : parts)
      if (Tangent *tangent = part->tangent())
        tangents.push_back(tangent);
    SolverSettings choice = settings.solver;
    if (settings.hexahedral_coarse_levels && !background && choice.coarse_solver == CoarseSolver::automatic)
      choice.coarse_solver = CoarseSolver::geometric;
    solver = make_solver(ground_body, choice, tangents);
    ground = std::make_unique<GroundParts>(site.ground, ground_body, laws, site.stepping);
    stepper = std::make_unique<TimeStepper>(ground_body.fine_operator(), *solver, ground_body.nodal_masses(),
                                            site.stepping);
    ground->add_to(*stepper);
  }
  stepper->add(*sources, "sources");
  for (const auto &[name, part] : parts)
    stepper->add(*part, name);
}

// A checkpoint brings its own static state, which its soil's history belongs to.
void Simulation::settle_under_gravity(const Run &run) {
  if (!stage) {
    std::vector<bool> is_structure;
    for (const Layer &layer : site.ground.profile.layers)
      is_structure.push_back(!settings.mesh_file.empty() && !layer.yields());
    for (const unsigned int layer : site.stress_layers)
      is_structure[layer] = true;
    stage = std::make_unique<StaticStage>(site.ground, *mesh, ground_body,
                                          ground->yielding_soil().material_points(),
                                          StaticStage::Options{site.has_slope, is_structure, laws});
  }
  is_settled = is_settled && run.checkpoints->first_step() == 0;
  if (is_settled || run.checkpoints->first_step() > 0)
    return;
  run.invocation.log << "Gravity   solving for the static state" << std::endl;
  std::vector<const Part *> loads;
  loads.reserve(parts.size());
  for (const auto &[name, part] : parts)
    loads.push_back(part.get());
  stage->solve(loads, settings.finds_safety);
  is_settled = true;
}

void Simulation::run(Run &run, const std::vector<Observer *> &further) {
  if (&run.site != &site || !run.results)
    throw InputError("A simulation needs a run of its own site, and without --check.");
  const Excitation &excitation = site.excitation;
  if (std::unique_ptr<PointSources> placed = place_sources(site, settings.time_function, space()); sources)
    *sources = std::move(*placed);
  else
    sources = std::move(placed);
  if (!stepper)
    make_time_loop();
  // Yielding never changes the operator, so this one set-up of the solver serves all steps that are not cut.
  stepper->prepare(site.time_step);

  std::optional<GravityObserver> gravity;
  if (site.gravity == Gravity::solved) {
    settle_under_gravity(run);
    gravity.emplace(run, space(), *stage, ground->yielding_soil(), stepper->state());
  }
  const auto of_ground = observe_ground(run, space(), laws, *stepper, stage.get());
  Decay decay(site, space(), *stepper);
  std::vector<Observer *> observers = further;
  for (const std::unique_ptr<Observer> &observer : of_ground)
    observers.push_back(observer.get());
  observers.push_back(&decay);
  if (gravity)
    observers.push_back(&*gravity);
  NodeSelection watched;
  for (const Observer *observer : observers) {
    run.results->reserve(observer->file_names());
    observer->select_nodes(watched);
  }
  stepper->watch(watched);

  Checkpoints &checkpoints = *run.checkpoints;
  Summary summary(space(), run.parameters, stepper->description());
  summary.factor_of_safety = site.safety_of_tilt;
  summary.failure = gravity ? gravity->failure() : "";
  const bool replaces_results = checkpoints.replaces_results() || run.on_start;
  if (!summary.failure.empty() && replaces_results)
    throw RunError(summary.failure);
  const auto come_to_rest = [&] {
    stepper->start(0 - site.time_step * excitation.lead_steps, excitation.motion.front());
  };
  come_to_rest();
  if (replaces_results) {
    rehearse(site, *stepper);
    come_to_rest();
    stepper->prepare(site.time_step);
  }
  const std::vector<LevelReport> levels_before = solver ? solver->levels() : std::vector<LevelReport>();
  if (run.on_start)
    run.on_start();
  checkpoints.start(space(), [&](Archive &archive) {
    stepper->serialize(archive);
    summary.serialize(archive);
    for (Observer *observer : observers)
      observer->serialize(archive);
  });
  is_settled = true;
  run.results->open([&](const std::string &name) { return checkpoints.keeps(name); });
  for (Observer *observer : observers)
    observer->open();
  summary.setup_seconds = excitation.since_reading.elapsed();
  print_model(run.invocation.log, site, summary);

  const std::size_t bytes_before = device ? device->bytes_crossed() : 0;
  shake(run, *stepper, checkpoints, observers, decay, summary);
  summary.bytes_crossed = device ? device->bytes_crossed() - bytes_before : 0;

  const Stopwatch clock;
  for (Observer *observer : observers)
    observer->finish(summary);
  summary.output_seconds += clock.elapsed();
  if (solver)
    summary.levels = solver->levels();
  for (std::size_t l = 0; l < levels_before.size() && stepper->statistics().cuts == 0; ++l)
    summary.levels[l].seconds -= levels_before[l].seconds;
  summary.peak_strains = device ? device->peak_strains() : ground->peak_strains();
  report_results(run.invocation, settings, site, summary, run.folder());
}

} // namespace jiban
