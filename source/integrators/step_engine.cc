#include "integrators/step_engine.h"

#include "algorithms/implicit_step.h"
#include "integrators/forecast_guess.h"
#include "integrators/steps_ahead.h"

#include <jiban/integrators/archive.h>

namespace jiban {

namespace {

/// An operator with its solver, under the forces of some parts.
class PartsSystem : public StepSystem<Vector<double>> {
public:
  PartsSystem(const Operator<double> &matrix, Solver<double> &solver) : matrix(matrix), solver(solver) {}

  void add_product(const Weights &weights, Vector<double> &dst, const Vector<double> &src) override {
    matrix.add_product(weights, dst, src);
  }

  bool add_loads(const Step &step, Vector<double> &load) override {
    return std::all_of(parts.begin(), parts.end(), [&](Part *part) { return part->begin_step(step, load); });
  }

  bool responds() const override {
    return std::any_of(parts.begin(), parts.end(), [](const Part *part) { return part->responds(); });
  }

  void add_response(const Vector<double> &displacement, Vector<double> &force) override {
    for (Part *part : parts)
      part->add_response(displacement, force);
  }

  void set_weights(const Weights &weights) override { solver.set_weights(weights); }

  unsigned int solve(Vector<double> &x, const Vector<double> &b, const double reduction) override {
    return solver.solve(x, b, reduction);
  }

  std::vector<Part *> parts;

private:
  const Operator<double> &matrix;
  Solver<double> &solver;
};

class SolverEngine : public StepEngine {
public:
  SolverEngine(const Operator<double> &matrix, Solver<double> &solver, const Vector<double> &nodal_masses,
               const SteppingSettings &settings)
      : system(matrix, solver), masses{nodal_masses, matrix.n_components()},
        predictor(make_first_guess(matrix, settings.predictor)),
        ahead(settings.time_parallel == true
                  ? std::make_unique<StepsAhead>(system, *predictor, solver, masses)
                  : nullptr),
        steps(ahead ? *ahead : static_cast<StepSystem<Vector<double>> &>(system), ahead ? *ahead : *predictor,
              masses, settings.tolerance, settings.iteration_limit) {}

  Partitioner partitioner() const override { return masses.values.get_partitioner(); }
  void start(State &state) override { steps.start(state); }
  void prepare(const Scheme &scheme) override { steps.prepare(scheme); }

  void foresee(const FrameHistory &history) override {
    if (ahead)
      ahead->frame_history = history;
  }

  bool try_step(const Step &step, const std::vector<Part *> &parts, const State &start, State &end,
                SteppingStatistics &counts) override {
    system.parts = parts;
    steps.counts = {};
    const bool found = steps.try_step(step, start, end);
    counts.equilibrium_iterations += steps.counts.equilibrium_iterations;
    counts.solver_iterations += steps.counts.solver_iterations;
    return found;
  }

  void commit(State &start, State &) override { steps.commit(start); }
  bool stayed_finite() const override { return steps.equilibrium.stayed_finite(); }

  void serialize(Archive &archive, State &committed) override {
    const auto vectors = vectors_of(committed);
    archive.fields("motion", {vectors.begin(), vectors.end()});
    archive.values("largest load", steps.equilibrium.largest_load);
    archive.fields("response", {&steps.equilibrium.committed_response});
  }

private:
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
