#include "runner.h"

#include "integrators/step_engine.h"
#include "solvers/forwarding_solver.h"

#include <jiban/study/summary.h>

namespace jiban {

namespace {

constexpr double fade_in = 0.1;

std::vector<dealii::Point<3>> receiver_places(const Site &site, const Space &space) {
  std::vector<dealii::Point<3>> places;
  for (const PlacedReceiver &receiver : place_receivers(site, space))
    places.push_back(receiver.position);
  return places;
}

SteppingSettings choose(SteppingSettings settings, const Predictor predictor, const bool time_parallel) {
  settings.predictor = predictor;
  settings.time_parallel = time_parallel;
  return settings;
}

} // namespace

Subject::Subject(const SiteSettings &settings, Parameters &parameters, const Window &window,
                 MPI_Comm communicator)
    : window(window), site(read_site(settings, parameters, communicator)), laws(site.ground.soil_laws()),
      mesh(site.ground.plan->make_mesh(communicator)),
      body(*mesh, site.ground.plan->discretization, site.ground.elastic_model()),
      receivers(body.space(), receiver_places(site, body.space())) {
  if (!site.excitation.motion_kind || window.start + window.lead + window.n_steps * site.time_step >
                                          site.excitation.n_steps() * site.time_step)
    throw InputError("The case needs a record that lasts beyond Benchmark/Start, Lead and Steps.");
}

TimeStepper::Acceleration Subject::shaking(const double time) const {
  TimeStepper::Acceleration result = site.excitation.record[std::min<std::size_t>(
      std::lround((window.start + time) / site.time_step), site.excitation.n_steps())];
  for (double &component : result)
    component *= std::pow(std::sin(M_PI / 2 * std::min(time / fade_in, 1.)), 2);
  return result;
}

double Subject::courant_number() const {
  double largest = 0;
  for (const auto &cell : body.space().cells())
    largest = std::max(largest, site.ground.profile.layers[cell->material_id()].vp * site.time_step /
                                    std::cbrt((cell->n_vertices() == 4 ? 6 : 1) * cell->measure()));
  return dealii::Utilities::MPI::max(largest, mesh->get_communicator());
}

/// Hands the solves to one of several solvers.
class Runner::Switchboard : public ForwardingSolver {
public:
  Solver<double> &target() const override { return *all[chosen]; }

  void set_weights(const Weights &weights) override {
    for (const auto &solver : all)
      solver->set_weights(weights);
  }

  unsigned int solve(Vector<double> &x, const Vector<double> &b, const double reduction) override {
    const Stopwatch clock;
    const unsigned int iterations = all[chosen]->solve(x, b, reduction);
    seconds += clock.elapsed();
    return iterations;
  }

  std::vector<std::unique_ptr<Solver<double>>> all;
  unsigned int chosen = 0;
  double seconds = 0;
};

/// Sums the times at which it is called. Two of them, around other parts, differ by the time of those.
class Runner::Clock : public Part {
public:
  explicit Clock(const double origin) : origin(origin) {}

  bool begin_step(const Step &, Vector<double> &) override {
    tick();
    return true;
  }
  void add_response(const Vector<double> &, Vector<double> &) override { tick(); }
  void commit(const State &) override { tick(); }

  double origin, sum = 0;

private:
  void tick() { sum += MPI_Wtime() - origin; }
};

Runner::Runner(const Subject &subject, const Predictor predictor, const bool time_parallel)
    : subject(subject), settings(choose(subject.site.stepping, predictor, time_parallel)),
      solvers(std::make_unique<Switchboard>()), before_parts(std::make_unique<Clock>(MPI_Wtime())),
      after_parts(std::make_unique<Clock>(before_parts->origin)),
      parts(subject.site.ground, subject.body, subject.laws, settings),
      stepper(std::make_unique<TimeStepper>(subject.body.fine_operator(), *solvers,
                                            subject.body.nodal_masses(), settings)) {
  stepper->add(*before_parts);
  parts.add_to(*stepper);
  stepper->add(*after_parts);
  StepEngine::of(*stepper).foresee([&subject](const double time) { return subject.shaking(time); });
  stepper->prepare(subject.site.time_step);
  add_solver({});
}

Runner::~Runner() = default;

unsigned int Runner::add_solver(const SolverSettings &choice) {
  solvers->all.push_back(make_solver(subject.body, choice));
  solvers->all.back()->set_weights(
      generalized_alpha(subject.site.time_step, settings.spectral_radius).weights());
  return solvers->all.size() - 1;
}

const Solver<double> &Runner::solver(const unsigned int number) const {
  return *solvers->all[number];
}

Cost Runner::lead_in() {
  Cost early, late;
  while (stepper->state().time < subject.window.lead - subject.site.time_step / 2) {
    Cost &cost = stepper->state().time < fade_in ? early : late;
    try_step(0, cost);
    commit(cost);
  }
  velocities.clear();
  return late;
}

void Runner::add_cost(Cost &cost, const std::function<void()> &work) {
  const auto add_totals = [&](const double sign) {
    cost.equilibrium_iterations += sign * stepper->statistics().equilibrium_iterations;
    cost.iterations += sign * stepper->statistics().solver_iterations;
    cost.in_solver += sign * solvers->seconds;
    cost.in_parts += sign * (after_parts->sum - before_parts->sum);
    const std::vector<LevelReport> levels = solvers->levels();
    for (std::size_t l = 1; l < levels.size(); ++l)
      cost.on_coarse_levels += sign * levels[l].seconds;
  };
  add_totals(-1);
  MPI_Barrier(subject.mesh->get_communicator());
  const Stopwatch clock;
  work();
  cost.seconds += clock.elapsed();
  add_totals(1);
}

void Runner::try_step(const unsigned int solver, Cost &cost) {
  const State &state = stepper->state();
  Step step{state.time + subject.site.time_step,
            generalized_alpha(subject.site.time_step, settings.spectral_radius),
            {}};
  for (unsigned int c = 0; c < 3; ++c)
    step.frame[c] = step.scheme.advance_to(state.frame[c], subject.shaking(step.end_time)[c]);
  solvers->chosen = solver;
  ++cost.steps;
  add_cost(cost, [&] {
    if (!stepper->try_step(step))
      throw RunError(
          "A step found no equilibrium, and steps that are cut cannot be compared. Shorten the time step.");
  });
}

void Runner::commit(Cost &cost) {
  add_cost(cost, [&] { stepper->commit(); });
  const auto values = subject.receivers.values(stepper->state().velocity);
  velocities.resize(values.size() / 3);
  for (std::size_t r = 0; r < velocities.size(); ++r)
    for (unsigned int c = 0; c < 3; ++c)
      velocities[r].push_back(values[3 * r + c] + stepper->state().frame[c].velocity);
}

double Runner::difference(const Runner &other) const {
  double largest = 0;
  for (std::size_t r = 0; r < velocities.size(); ++r) {
    double square = 0, reference = 0;
    for (std::size_t k = 0; k < velocities[r].size(); ++k) {
      square += std::pow(velocities[r][k] - other.velocities[r][k], 2);
      reference += std::pow(other.velocities[r][k], 2);
    }
    largest = std::max(largest, std::sqrt(square / reference));
  }
  return largest;
}

} // namespace jiban
