#pragma once

#include "algorithms/forecast_guess.h"
#include "algorithms/implicit_step.h"
#include "device/linear_solver.h"
#include "device/resident_forecast.h"
#include "device/soil_points.h"

#include <jiban/base/error.h>

namespace jiban::device::JIBAN_BACK_END {

/// The equation of the ground, with all its data on the device.
class ResidentSystem final : public StepSystem<Field<double>> {
public:
  ResidentSystem(const Model &model, const CellPlan &plan)
      : device(model.sum), cells(device, model, plan), matrix(device, cells, plan, model.fine, model.soils),
        solver(matrix, cells, plan, model), soil(matrix, plan, model) {}

  void add_product(const Weights &weights, Field<double> &dst, const Field<double> &src) override {
    matrix.add_product(weights, dst.data(), src.data());
  }

  void attach(const std::vector<Attachment> &attachments) {
    links.clear();
    for (const Attachment &attachment : attachments) {
      const auto &[n_rows, terms, has_ghosts, sum_shared] = attachment.restriction;
      for (const Triplet &term : terms)
        if (term.row >= n_rows || term.column >= 3 * (has_ghosts ? matrix.n_nodes : matrix.n_owned_nodes))
          throw InputError("An attachment to the device acts on an entry that this rank does not have.");
      links.push_back({attachment, {device, matrix.halo, attachment.restriction}, {device, n_rows}});
      links.back().host.restriction = {};
    }
  }

  // Loads go in single precision, as the soil's history is.
  bool add_loads(const Step &step, Field<double> &load) override {
    soil.add_memory_forces(load, step.scheme.step_size(), committed.displacement.data());
    for (auto &[host, restriction, loads] : links) {
      Values forces(loads.size());
      if (!host.find_loads(step, forces))
        return false;
      loads.upload(std::vector<float>(forces.begin(), forces.end()).data(), forces.size());
      restriction.scatter(loads.data(), load.data());
    }
    return true;
  }

  bool responds() const override {
    return soil.responds() ||
           std::any_of(links.begin(), links.end(), [](const Link &link) { return link.host.responds(); });
  }

  Values find_response(const std::size_t k, const Field<double> &displacement) {
    links[k].restriction.gather(Nodes<double>{displacement.data()});
    Values forces(links[k].loads.size());
    links[k].host.find_response(links[k].restriction.values.to_vector(), forces);
    return forces;
  }

  void add_response(const Field<double> &displacement, Field<double> &force) override {
    soil.add_response(force.data(), displacement.data());
    for (std::size_t k = 0; k < links.size(); ++k)
      if (links[k].host.responds()) {
        Buffer<double> &values = links[k].restriction.values;
        values.upload(find_response(k, displacement).data(), values.size());
        links[k].restriction.scatter(values.data(), force.data());
      }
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
  BasicState<Field<double>> committed, trial;

private:
  struct Link {
    Attachment host;
    ResidentRestriction restriction;
    Buffer<float> loads;
  };

  std::vector<Link> links;
};

class ResidentStepper final : public Stepper {
public:
  ResidentStepper(const Model &model, const CellPlan &plan)
      : system(model, plan), n(model.masses.size()), masses{system.matrix.make_vector<double>()},
        predictor(make_first_guess(system, masses.values, model.predictor, model.n_unknowns,
                                   [&] { return std::make_unique<ResidentForecast>(system.device, n); })),
        steps(system, *predictor, masses, model.tolerance, model.iteration_limit), largest(system.device, 2) {
    masses.values.upload(model.masses.data(), n);
    // A GPU that is too small must fail before the run has begun.
    system.solver.reserve(masses.values);
    steps.equilibrium.reserve();
    for (BasicState<Field<double>> *state : {&committed, &trial})
      for (Field<double> *vector : vectors_of(*state))
        allocate_like(masses.values, *vector);
  }

  void start(const FrameMotion &frame) override {
    committed.frame = frame;
    steps.start(committed);
    system.soil.clear();
  }

  void attach(const std::vector<Attachment> &attachments) override { system.attach(attachments); }

  void prepare(const Scheme &scheme, const std::vector<Tangent> &tangents) override {
    step_size = scheme.step_size();
    system.solver.set_tangents(tangents);
    steps.prepare(scheme);
  }

  bool try_step(const Step &step) override {
    if (step.scheme.step_size() != step_size)
      throw InputError("The device's stepper must be prepared for the size of its step.");
    trial.frame = step.frame;
    return steps.try_step(step, committed, trial);
  }

  void commit() override {
    steps.commit(committed, trial);
    committed.frame = trial.frame;
    system.soil.commit(committed.displacement.data());
  }

  void follow(const std::size_t attachment) override {
    system.find_response(attachment, committed.displacement);
  }

  void watch(const std::vector<unsigned int> &displacement,
             const std::vector<unsigned int> &acceleration) override {
    watched_displacement = {system.device, displacement};
    watched_acceleration = {system.device, acceleration};
  }

  void download_watched(double *displacement, double *acceleration) override {
    watched_displacement.download(committed.displacement, displacement);
    watched_acceleration.download(committed.acceleration, acceleration);
  }

  void download(double *displacement, double *velocity, double *acceleration, double *lagged) override {
    const std::array<double *, 4> targets = {displacement, velocity, acceleration, lagged};
    for (unsigned int k = 0; k < 4; ++k)
      vectors_of(committed)[k]->download(targets[k], n);
  }

  std::array<double, 2> largest_rates() override {
    const double *const a = committed.acceleration.data(), *const v = committed.velocity.data();
    double *const peaks = largest.data();
    system.device.zero(peaks, largest.bytes());
    system.device.for_each(n, [=] JIBAN_KERNEL(const std::size_t i) {
      atomic_raise(peaks, std::abs(a[i]));
      atomic_raise(peaks + 1, std::abs(v[i]));
    });
    std::array<double, 2> result{};
    largest.download(result.data(), 2);
    return result;
  }

  bool stayed_finite() const override { return steps.equilibrium.stayed_finite(); }

  History history() const override {
    History result;
    for (unsigned int k = 0; k < 4; ++k)
      result.vectors[k] = vectors_of(committed)[k]->to_vector(n);
    result.vectors[4] = steps.equilibrium.committed_response.to_vector(n);
    result.largest_load = steps.equilibrium.largest_load;
    system.soil.save(result);
    return result;
  }

  void restore(const History &history, const FrameMotion &frame) override {
    committed.frame = frame;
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
  std::size_t bytes_crossed() const override { return system.device.bytes_crossed; }

  std::string description() const override {
    return step_size == 0 ? Queue::name() : system.solver.description() + ", with " + Queue::name();
  }

private:
  ResidentSystem system;
  std::size_t n; ///< The owned entries.
  NodalMasses<Field<double>> masses;
  std::unique_ptr<FirstGuess<Field<double>>> predictor;
  ImplicitStep<Field<double>> steps;
  BasicState<Field<double>> &committed = system.committed, &trial = system.trial;
  Buffer<double> largest;
  WatchedEntries<double> watched_displacement;
  WatchedEntries<float> watched_acceleration;
  double step_size = 0;
};

} // namespace jiban::device::JIBAN_BACK_END
