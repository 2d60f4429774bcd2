#pragma once

#include "algorithms/forecast_guess.h"
#include "algorithms/implicit_step.h"
#include "device/linear_solver.h"
#include "device/resident_forecast.h"
#include "device/resident_stepper.h"

namespace jiban::device::JIBAN_BACK_END {

class ImplicitStepper final : public ResidentStepper, public StepSystem<Field<double>> {
public:
  ImplicitStepper(const Model &model, const CellPlan &plan)
      : ResidentStepper(model, plan), solver(matrix, cells, plan, model),
        predictor(make_first_guess(*this, masses.values, model.predictor, model.n_unknowns,
                                   [&] { return std::make_unique<ResidentForecast>(device, n); })),
        steps(*this, *predictor, masses, model.tolerance, model.iteration_limit) {
    // A GPU that is too small must fail before the run has begun.
    solver.reserve(masses.values);
    steps.equilibrium.reserve();
    for (Field<double> *vector : vectors_of(trial))
      allocate_like(masses.values, *vector);
  }

  void start(const FrameMotion &frame) override {
    committed.frame = frame;
    steps.start(committed);
    soil.clear();
  }

  using ResidentStepper::prepare;
  void prepare(const Scheme &scheme, const std::vector<Tangent> &tangents) override {
    step_size = scheme.step_size();
    solver.set_tangents(tangents);
    steps.prepare(scheme);
  }

  bool try_step(const Step &step) override {
    trial.frame = step.frame;
    return steps.try_step(step, committed, trial);
  }

  void commit() override {
    steps.commit(committed, trial);
    committed.frame = trial.frame;
    soil.commit(committed.displacement.data());
  }

  bool stayed_finite() const override { return steps.equilibrium.stayed_finite(); }

  History history() const override {
    History result = ResidentStepper::history();
    result.vectors[4] = steps.equilibrium.committed_response.to_vector(n);
    result.largest_load = steps.equilibrium.largest_load;
    return result;
  }

  void restore(const History &history, const FrameMotion &frame) override {
    ResidentStepper::restore(history, frame);
    steps.equilibrium.committed_response.upload(history.vectors[4].data(), n);
    steps.equilibrium.largest_load = history.largest_load;
    predictor->forget();
  }

  IterationCounts counts() const override { return steps.counts; }

  std::string description() const override {
    return step_size == 0 ? Queue::name() : solver.description() + ", with " + Queue::name();
  }

private:
  void add_product(const Weights &weights, Field<double> &dst, const Field<double> &src) override {
    matrix.add_product(weights, dst.data(), src.data());
  }

  bool add_loads(const Step &step, Field<double> &load) override {
    const bool succeeds = add_attached_loads(step, load);
    soil.add_memory_forces(load);
    return succeeds;
  }

  bool responds() const override { return soil.responds() || attachments_respond(); }

  void add_response(const Field<double> &displacement, Field<double> &force) override {
    soil.add_response(force.data(), displacement.data());
    add_attached_response(displacement, force);
  }

  void set_weights(const Weights &weights) override { solver.set_weights(weights); }

  unsigned int solve(Field<double> &x, const Field<double> &b, const double reduction) override {
    return solver.solve(x, b, reduction);
  }

  LinearSolver solver;
  std::unique_ptr<FirstGuess<Field<double>>> predictor;
  ImplicitStep<Field<double>> steps;
  BasicState<Field<double>> trial;
};

} // namespace jiban::device::JIBAN_BACK_END
