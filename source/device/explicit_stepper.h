#pragma once

#include "device/resident_stepper.h"

namespace jiban::device::JIBAN_BACK_END {

/// Adds -R^T G R src to dst; see CarriedMasses.
class Riders {
public:
  Riders() = default;
  Riders(Device &device, Halo &halo, const std::vector<Tangent> &tangents) {
    for (const Tangent &tangent : tangents)
      list.emplace_back(device, halo, tangent);
  }

  bool empty() const { return list.empty(); }

  void add_product(Field<float> &dst, const Field<float> &src) {
    for (ResidentTangent &tangent : list)
      tangent.add_product(dst.data(), Nodes<float>{src.data()});
  }

private:
  std::vector<ResidentTangent> list;
};

template <typename Work>
struct AtEntries {
  const unsigned int *entries;
  Work work;
  JIBAN_DEVICE void operator()(const std::size_t k) const { work(entries[k]); }
};

/// The cells that take some local steps, with a loop of their own.
class LocalClass : public LocalVectors<Field<float>> {
public:
  /// The two vectors must outlive it.
  LocalClass(const Model &part, const CellPlan &plan, const ExplicitPlan::Class &own, const Weights &weights,
             const Field<float> &inverse, Field<float> &scratch)
      : LocalVectors{own.steps}, cells(std::make_unique<Cells>(*inverse.device, part, plan)),
        matrix(std::make_unique<ElasticOperator>(*inverse.device, *cells, plan, part.fine, part.soils)),
        entries(*inverse.device, own.entries), riders(*inverse.device, matrix->halo, own.riders),
        weights(weights), inverse(inverse), scratch(scratch) {}

  template <typename Work>
  void for_each(const Work &work) const {
    matrix->device.for_each(entries.size(), AtEntries<Work>{entries.data(), work});
  }

  void add_product(Field<float> &dst, const Field<float> &src) {
    matrix->add_product(weights, dst.data(), {false, {src.data()}, nullptr}, false);
    if (riders.empty())
      return;
    float *const x = scratch.data();
    const float *const w = inverse.data(), *const f = dst.data();
    for_each([=] JIBAN_KERNEL(const std::size_t i) { x[i] = w[i] * f[i]; });
    riders.add_product(dst, scratch);
  }

private:
  std::unique_ptr<Cells> cells;
  std::unique_ptr<ElasticOperator> matrix;
  Buffer<unsigned int> entries;
  Riders riders;
  Weights weights;
  const Field<float> &inverse;
  Field<float> &scratch;
};

class ExplicitStepper final : public ResidentStepper, public ExplicitSystem<Field<double>, Field<float>> {
public:
  ExplicitStepper(const Model &model, const CellPlan &plan)
      : ResidentStepper(model, plan), inverse(matrix.make_vector<float>()),
        scratch(matrix.make_vector<float>()), steps(*this, masses, matrix.make_vector<float>()) {}

  void start(const FrameMotion &frame) override {
    committed.frame = frame;
    steps.start(committed);
    soil.clear();
  }

  using ResidentStepper::prepare;
  void prepare(const ExplicitPlan &plan, const Model &model) override {
    scheme = plan.scheme;
    step_size = scheme.h;
    inverse.upload(plan.inverse_diagonal.data(), n);
    riders = {device, matrix.halo, plan.riders};
    classes.clear();
    for (const ExplicitPlan::Class &own : plan.classes) {
      const Model part = select_cells(model, own.cells);
      classes.emplace_back(part, CellPlan(part), own, plan.weights, inverse, scratch);
    }
    for (std::size_t k = 0; k < classes.size(); ++k)
      allocate_local_vectors(classes, k, inverse);
  }

  bool try_step(const Step &step) override { return steps.try_step(step, scheme, committed); }
  void commit() override {}
  bool stayed_finite() const override { return steps.stayed_finite(); }
  IterationCounts counts() const override { return {}; }
  std::string description() const override { return Queue::name(); }

  bool add_loads(const Step &step, Field<double> &force) override { return add_attached_loads(step, force); }

  void add_own_forces(Field<double> &force, const Field<double> &u, const Field<double> &v) override {
    soil.settle(force.data(), u.data());
    matrix.add_product({0, -1, 0}, force.data(), v.data());
    add_attached_response(u, force);
  }

  const Field<float> &inverse_diagonal() const override { return inverse; }

  void complete(Field<float> &x) override {
    if (!riders.empty()) {
      set_zero(scratch);
      riders.add_product(scratch, x);
      float *const a = x.data();
      const float *const w = inverse.data(), *const f = scratch.data();
      for_each_entry(x, [=] JIBAN_KERNEL(const std::size_t i) { a[i] += w[i] * f[i]; });
    }
    take_local_steps(classes, 0, inverse, x);
  }

private:
  CentralDifferences scheme;
  Field<float> inverse, scratch;
  Riders riders;
  std::vector<LocalClass> classes;
  ExplicitStep<Field<double>, Field<float>> steps;
};

} // namespace jiban::device::JIBAN_BACK_END
