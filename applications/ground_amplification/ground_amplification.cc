// The nonlinear 3D response of a site to an earthquake.
//
// The ground obeys M a + C v + K u = f, where K is its small-strain stiffness and f holds all the rest:
// the input motion, the sides, the sources, and the force by which yielding and relaxing soil falls short of
// K u. The program builds the left side as an operator, the right side from parts, and hands both to the time
// loop. README.md beside this file has the introduction and the results.

#include <jiban/study/shake.h>
#include <jiban/study/site_output.h>

namespace {

using namespace jiban;

class GroundAmplification {
public:
  // Everything that the user wrote is read and checked here, before any memory is spent or any file
  // is touched. Flat layers, rasters and a Gmsh file all end up as a plan of the mesh, which knows its size
  // and the layers under any place. That is all that --check needs.
  GroundAmplification(const Invocation &invocation, const SiteSettings &settings, Parameters &parameters)
      : invocation(invocation), settings(settings), parameters(parameters),
        site(read_site(settings, parameters, invocation.communicator)), laws(site.ground.soil_laws()) {}

  void run() {
    if (invocation.check) {
      if (invocation.resume)
        Checkpoints::check(invocation, settings, site, parameters);
      print_site(invocation.log, site);
      return;
    }

    // With --resume this finds the latest sound checkpoint, and compares its physics with this run's.
    Checkpoints checkpoints(invocation, settings, site, parameters);

    // Naming all files first lets a clash with earlier results, or with the user's own files, stop the
    // run while nothing is lost yet.
    const ResultsFolder folder = reserve_results(invocation, settings, site, checkpoints);
    print_site(invocation.log, site);
    make_body();
    make_time_loop();
    make_output(folder);
    start(checkpoints);
    solve(checkpoints);
    finish(folder);
  }

private:
  // Each rank makes its own share of the mesh. The body on it stores no matrix: it applies M, C and K
  // cell by cell, one cell in each SIMD lane, and offers coarser versions of itself to the solver. Nothing
  // after this stage depends on the element.
  void make_body() {
    const MeshPlan &plan = *site.ground.plan;
    mesh = plan.make_mesh(invocation.communicator);
    if (settings.hexahedral_coarse_levels && plan.discretization.element == Element::tetrahedron)
      background = plan.make_background(*mesh);
    body = std::make_unique<Body>(*mesh, plan.discretization, site.ground.elastic_model(), background.get());
  }

  // The time loop works in the frame of the input motion, so the record enters as an inertial force and
  // all boundary conditions are homogeneous. It knows nothing of soil, sides or sources: those are parts, and
  // a program with other physics adds its own in the same way.
  void make_time_loop() {
    if (settings.device.device == Device::cpu) {
      solver = make_solver(*body, settings.solver);
      stepper = std::make_unique<TimeStepper>(body->fine_operator(), *solver, body->nodal_masses(),
                                              site.stepping, site.motion.front());

      // The soil yields by its laws, and so do the 1D columns that stand for the ground beyond the sides.
      ground = std::make_unique<GroundParts>(site.ground, *body, laws, site.stepping, site.motion.front());
      ground->add_to(*stepper);
    } else {
      // A GPU keeps the solver and the soil together, so that no vector crosses the bus within a step.
      device = std::make_unique<DeviceGround>(settings.device, site.ground, *body, laws, settings.solver,
                                              site.stepping, site.motion.front());
      stepper = device->make_stepper();
    }

    sources = place_sources(site, settings.time_function, body->space());
    stepper->add(*sources);

    // Yielding never changes the operator, so this one set-up of the solver serves all steps that are not
    // cut.
    stepper->prepare(site.time_step);
  }

  // This finds the cells of the receivers and the nodes of the surface. Histories will reach their files as
  // the run goes on, and the maps keep running peaks, so memory hardly grows with the steps.
  void make_output(const ResultsFolder &folder) {
    output = std::make_unique<SiteOutput>(settings, site, parameters, body->space(), laws, folder);
    summary = std::make_unique<Summary>(body->space(), parameters,
                                        device ? device->description() : solver->description());
  }

  // A resumed run is built like a fresh one, on whatever ranks it has, and only then takes its state from the
  // checkpoint. One function names that state for both writing and reading; the time loop asks its own parts.
  // No earlier result is touched before all this, and a trial step, have succeeded.
  void start(Checkpoints &checkpoints) {
    rehearse(site, *stepper, checkpoints);
    checkpoints.start(body->space(), [this](Archive &archive) {
      stepper->serialize(archive);
      output->serialize(archive);
      summary->serialize(archive);
    });
    output->open(checkpoints);
    summary->setup_seconds = clock.elapsed();
    print_model(invocation.log, *summary);
  }

  // A step that finds no equilibrium is cut. If that does not help, the loop ends early, and the results up
  // to that step are still written below.
  void solve(Checkpoints &checkpoints) {
    shake(invocation, site, *stepper, checkpoints, *summary,
          [this](const std::size_t step) { output->record(step, *stepper); });
  }

  // Beside spectra and maps, this shakes the 1D column under each receiver, which tells how much of the
  // result is 3D. The peak strains tell whether the softened soil was still resolved.
  void finish(const ResultsFolder &folder) {
    output->finish(*summary);
    if (solver)
      summary->levels = solver->levels();
    summary->peak_strains = device ? device->peak_strains() : ground->peak_strains();
    report_results(invocation, settings, site, *summary, folder);
  }

  const Stopwatch clock;
  const Invocation &invocation;
  const SiteSettings &settings;
  const Parameters &parameters;
  const Site site;
  const SoilLaws laws;

  // Each of these refers to earlier ones, and is destroyed before them.
  std::unique_ptr<dealii::Triangulation<3>> mesh, background;
  std::unique_ptr<Body> body;
  std::unique_ptr<Solver<double>> solver;
  std::unique_ptr<GroundParts> ground;
  std::unique_ptr<DeviceGround> device; ///< Instead of the last two.
  std::unique_ptr<Part> sources;
  std::unique_ptr<TimeStepper> stepper;
  std::unique_ptr<SiteOutput> output;
  std::unique_ptr<Summary> summary;
};

} // namespace

// The settings declare their parameters; run_program() fills them from the file and the command line, and
// turns any error, on any rank, into one message and an exit status.
int main(int argc, char **argv) {
  Parameters parameters;
  SiteSettings settings(parameters);
  Program program{"ground_amplification",
                  "Computes the nonlinear 3D response of a site to an earthquake record or a source."};
  program.can_resume = true;
  return run_program(argc, argv, program, parameters, [&](const Invocation &invocation) {
    GroundAmplification(invocation, settings, parameters).run();
  });
}
