#include "integrators/step_engine.h"

#include "algorithms/forecast_guess.h"
#include "algorithms/implicit_step.h"
#include "integrators/steps_ahead.h"
#include "kernels/threaded_forecast.h"
#include "parallel/vector_operations.h"

#include <jiban/dynamics/archive.h>

namespace jiban {

namespace {

/// An operator with its solver, under the forces of some parts.
class PartsSystem : public StepSystem<Vector<double>> {
public:
  PartsSystem(const Operator<double> &matrix, Solver<double> &solver, const std::vector<Part *> &parts)
      : matrix(matrix), solver(solver), parts(parts) {}

  void add_product(const Weights &weights, Vector<double> &dst, const Vector<double> &src) override {
    matrix.add_product(weights, dst, src);
  }

  bool add_loads(const Step &step, Vector<double> &load) override {
    const bool succeeds =
        std::all_of(parts.begin(), parts.end(), [&](Part *part) { return part->begin_step(step, load); });
    matrix.clear_held_entries(load);
    return succeeds;
  }

  bool responds() const override {
    return std::any_of(parts.begin(), parts.end(), [](const Part *part) { return part->responds(); });
  }

  void add_response(const Vector<double> &displacement, Vector<double> &force) override {
    for (Part *part : parts)
      part->add_response(displacement, force);
    matrix.clear_held_entries(force);
  }

  void set_weights(const Weights &weights) override { solver.set_weights(weights); }

  unsigned int solve(Vector<double> &x, const Vector<double> &b, const double reduction) override {
    return solver.solve(x, b, reduction);
  }

private:
  const Operator<double> &matrix;
  Solver<double> &solver;
  const std::vector<Part *> &parts;
};

class SolverEngine : public StepEngine {
public:
  SolverEngine(const Operator<double> &matrix, Solver<double> &solver, const Vector<double> &nodal_masses,
               const SteppingSettings &settings)
      : solver(solver), system(matrix, solver, parts), masses{nodal_masses, matrix.n_components()},
        predictor(make_first_guess(
            system, masses.values, settings.predictor, nodal_masses.size(),
            [&] { return std::make_unique<kernels::ThreadedForecast>(nodal_masses.locally_owned_size()); })),
        ahead(settings.time_parallel == true
                  ? std::make_unique<StepsAhead>(system, *predictor, solver, masses)
                  : nullptr),
        steps(ahead ? *ahead : static_cast<StepSystem<Vector<double>> &>(system), ahead ? *ahead : *predictor,
              masses, settings.tolerance, settings.iteration_limit) {
    spectral_radius = settings.spectral_radius;
    assert(nodal_masses.size() == matrix.partitioner()->size());
    for (State *state : {&committed, &trial})
      for (Vector<double> *vector : vectors_of(*state))
        vector->reinit(nodal_masses);
  }

  std::string description() const override { return solver.description(); }
  void start() override { steps.start(committed); }
  void prepare(const Scheme &scheme) override { steps.prepare(scheme); }

  void foresee(const FrameHistory &history) override {
    if (ahead)
      ahead->frame_history = history;
  }

  bool try_step(const Step &step) override {
    steps.counts = {};
    const bool found = steps.try_step({step.end_time, step.scheme, step.frame}, committed, trial);
    counts.equilibrium_iterations += steps.counts.equilibrium_iterations;
    counts.solver_iterations += steps.counts.solver_iterations;
    return found;
  }

  void commit() override {
    steps.commit(committed, trial);
    for (Part *part : parts)
      part->commit(committed);
  }

  bool stayed_finite() const override { return steps.equilibrium.stayed_finite(); }

  void serialize(Archive &archive) override {
    const auto vectors = vectors_of(committed);
    archive.fields("motion", {vectors.begin(), vectors.end()});
    archive.values("largest load", steps.equilibrium.largest_load);
    archive.fields("response", {&steps.equilibrium.committed_response});
  }

private:
  const Solver<double> &solver;
  PartsSystem system;
  NodalMasses<Vector<double>> masses;
  std::unique_ptr<FirstGuess<Vector<double>>> predictor;
  std::unique_ptr<StepsAhead> ahead; ///< Null unless steps are parallel.
  ImplicitStep<Vector<double>> steps;
};

} // namespace

std::shared_ptr<StepEngine> make_engine(const Operator<double> &matrix, Solver<double> &solver,
                                        const Vector<double> &nodal_masses,
                                        const SteppingSettings &settings) {
  return std::make_shared<SolverEngine>(matrix, solver, nodal_masses, settings);
}

} // namespace jiban
