#pragma once

#include "algorithms/implicit_step.h"
#include "device/linear_solver.h"
#include "device/soil_points.h"

#include <jiban/base/error.h>

namespace jiban::device::JIBAN_BACK_END {

/// The equation of the ground, with all its data on the device.
class ResidentSystem final : public StepSystem<Field<double>> {
public:
  ResidentSystem(const Model &model, const CellPlan &plan)
      : device(model.sum), cells(device, model, plan), matrix(device, cells, plan, model.fine, model.soils),
        solver(matrix, cells, plan, model), soil(matrix, plan, model.soils) {}

  void add_product(const Weights &weights, Field<double> &dst, const Field<double> &src) override {
    matrix.add_product(weights, dst.data(), src.data());
  }

  bool add_loads(const Step & /*step*/, Field<double> &load) override {
    soil.add_memory_forces(load, memory_share);
    if (loads->size() > external.size())
      external = Buffer<Load>(device, 2 * loads->size());
    const Load *const list = external.data();
    double *const f = load.data();
    // The step waits for a sum before it returns, so the copy ends while the list lives.
    device.copy(external.data(), loads->data(), loads->size() * sizeof(Load));
    device.for_each(loads->size(),
                    [=] JIBAN_KERNEL(const std::size_t k) { atomic_add(f + list[k].entry, list[k].value); });
    return true;
  }

  bool responds() const override { return soil.yields(); }

  void add_response(const Field<double> &displacement, Field<double> &force) override {
    soil.add_response(force.data(), displacement.data());
  }

  void set_weights(const Weights &weights) override { solver.set_weights(weights); }

  unsigned int solve(Field<double> &x, const Field<double> &b, const double reduction) override {
    return solver.solve(x, b, reduction);
  }

  Device device;
  Cells cells;
  ElasticOperator matrix;
  LinearSolver solver;
  SoilPoints soil;

  /// These two are of the step that is being tried.
  const std::vector<Load> *loads = nullptr;
  double memory_share = 1;

private:
  Buffer<Load> external;
};

class ResidentStepper final : public Stepper {
public:
  ResidentStepper(const Model &model, const CellPlan &plan)
      : system(model, plan), n(model.masses.size()), masses{system.matrix.make_vector<double>()},
        predictor(model.adams_bashforth ? std::make_unique<AdamsBashforth<Field<double>>>(masses.values)
                                        : std::make_unique<FirstGuess<Field<double>>>()),
        steps(system, *predictor, masses, model.tolerance, model.iteration_limit) {
    masses.values.upload(model.masses.data(), n);
    // A GPU that is too small must fail before the run has begun.
    system.solver.reserve(masses.values);
    steps.equilibrium.reserve();
    for (BasicState<Field<double>> *state : {&committed, &trial})
      for (Field<double> *vector : vectors_of(*state))
        allocate_like(masses.values, *vector);
  }

  void start(const std::array<double, 3> &frame_acceleration) override {
    for (unsigned int c = 0; c < 3; ++c)
      committed.frame[c].acceleration = frame_acceleration[c];
    steps.start(committed);
    system.soil.clear();
  }

  void prepare(const Scheme &scheme) override {
    step.scheme = scheme;
    steps.prepare(scheme);
  }

  bool try_step(const std::array<double, 3> &frame_acceleration, const double memory_share,
                const std::vector<Load> &loads) override {
    if (step.scheme.step_size() == 0)
      throw InputError("The device's stepper must be prepared before its first step.");
    if (std::any_of(loads.begin(), loads.end(), [&](const Load &one) { return one.entry >= n; }))
      throw InputError("A load for the device acts on an entry that this rank does not own.");
    for (unsigned int c = 0; c < 3; ++c)
      step.frame[c].acceleration = frame_acceleration[c];
    system.loads = &loads;
    system.memory_share = memory_share;
    return steps.try_step(step, committed, trial);
  }

  void commit(const bool renew_memories) override {
    steps.commit(committed);
    std::swap(committed, trial);
    system.soil.commit(committed.displacement.data(), renew_memories);
  }

  void download(double *displacement, double *velocity, double *acceleration, double *lagged) override {
    const std::array<double *, 4> targets = {displacement, velocity, acceleration, lagged};
    for (unsigned int k = 0; k < 4; ++k)
      if (targets[k] != nullptr)
        vectors_of(committed)[k]->download(targets[k], n);
  }

  bool stayed_finite() const override { return steps.equilibrium.stayed_finite(); }

  History history() const override {
    History result;
    for (unsigned int k = 0; k < 4; ++k)
      result.vectors[k] = vectors_of(committed)[k]->to_vector(n);
    result.vectors[4] = steps.equilibrium.committed_response.to_vector(n);
    result.largest_load = steps.equilibrium.largest_load;
    system.soil.save(result, n);
    return result;
  }

  void restore(const History &history) override {
    for (unsigned int k = 0; k < 4; ++k)
      vectors_of(committed)[k]->upload(history.vectors[k].data(), n);
    steps.equilibrium.committed_response.upload(history.vectors[4].data(), n);
    steps.equilibrium.largest_load = history.largest_load;
    system.soil.restore(history);
    predictor->forget();
  }

  std::vector<double> peak_strains() const override { return system.soil.peak_strains(); }
  IterationCounts counts() const override { return steps.counts; }
  std::size_t device_bytes() const override { return system.device.bytes; }

  std::string description() const override {
    return step.scheme.step_size() == 0 ? Queue::name()
                                        : system.solver.description() + ", with " + Queue::name();
  }

private:
  ResidentSystem system;
  std::size_t n; ///< The owned entries.
  NodalMasses<Field<double>> masses;
  std::unique_ptr<FirstGuess<Field<double>>> predictor;
  ImplicitStep<Field<double>> steps;
  BasicState<Field<double>> committed, trial;
  Step step;
};

} // namespace jiban::device::JIBAN_BACK_END
