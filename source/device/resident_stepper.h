#pragma once

#include "algorithms/step_system.h"
#include "device/elastic_operator.h"
#include "device/soil_points.h"

#include <jiban/base/error.h>

namespace jiban::device::JIBAN_BACK_END {

/// What implicit and explicit steps share: the cells, the soil, the state and the attachments.
class ResidentStepper : public Stepper {
public:
  ResidentStepper(const Model &model, const CellPlan &plan)
      : device(model.sum), cells(device, model, plan), matrix(device, cells, plan, model.fine, model.soils),
        soil(matrix, plan, model), n(model.masses.size()), masses{matrix.make_vector<double>()},
        largest(device, 2) {
    masses.values.upload(model.masses.data(), n);
    for (Field<double> *vector : vectors_of(committed))
      allocate_like(masses.values, *vector);
  }

  void attach(const std::vector<Attachment> &attachments) override {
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

  // Each kind of stepper replaces one of these.
  void prepare(const Scheme & /*scheme*/, const std::vector<Tangent> & /*tangents*/) override {}
  void prepare(const ExplicitPlan & /*plan*/, const Model & /*model*/) override {}

  void follow(const std::size_t attachment) override { find_response(attachment, committed.displacement); }

  void watch(const std::vector<unsigned int> &displacement,
             const std::vector<unsigned int> &acceleration) override {
    watched_displacement = {device, displacement};
    watched_acceleration = {device, acceleration};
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
    device.zero(peaks, largest.bytes());
    device.for_each(n, [=] JIBAN_KERNEL(const std::size_t i) {
      atomic_raise(peaks, std::abs(a[i]));
      atomic_raise(peaks + 1, std::abs(v[i]));
    });
    std::array<double, 2> result{};
    largest.download(result.data(), 2);
    return result;
  }

  History history() const override {
    History result;
    for (unsigned int k = 0; k < 4; ++k)
      result.vectors[k] = vectors_of(committed)[k]->to_vector(n);
    soil.save(result);
    return result;
  }

  void restore(const History &history, const FrameMotion &frame) override {
    committed.frame = frame;
    for (unsigned int k = 0; k < 4; ++k)
      vectors_of(committed)[k]->upload(history.vectors[k].data(), n);
    soil.restore(history);
  }

  std::vector<double> peak_strains() const override { return soil.peak_strains(); }
  std::size_t device_bytes() const override { return device.bytes; }
  std::size_t bytes_crossed() const override { return device.bytes_crossed; }

protected:
  /// Also readies the soil for the step. Loads go in single precision, as the soil's history is.
  bool add_attached_loads(const Step &step, Field<double> &load) {
    if (step.scheme.step_size() != step_size)
      throw InputError("The device's stepper must be prepared for the size of its step.");
    soil.begin_step(step_size, committed.displacement.data());
    for (auto &[host, restriction, loads] : links) {
      Values forces(loads.size());
      if (!host.find_loads(step, forces))
        return false;
      loads.upload(std::vector<float>(forces.begin(), forces.end()).data(), forces.size());
      restriction.scatter(loads.data(), load.data());
    }
    return true;
  }

  bool attachments_respond() const {
    return std::any_of(links.begin(), links.end(), [](const Link &link) { return link.host.responds(); });
  }

  void add_attached_response(const Field<double> &displacement, Field<double> &force) {
    for (std::size_t k = 0; k < links.size(); ++k)
      if (links[k].host.responds()) {
        Buffer<double> &values = links[k].restriction.values;
        values.upload(find_response(k, displacement).data(), values.size());
        links[k].restriction.scatter(values.data(), force.data());
      }
  }

  Device device;
  Cells cells;
  ElasticOperator matrix;
  SoilPoints soil;
  std::size_t n; ///< The owned entries.
  NodalMasses<Field<double>> masses;
  BasicState<Field<double>> committed;
  double step_size = 0;

private:
  struct Link {
    Attachment host;
    ResidentRestriction restriction;
    Buffer<float> loads;
  };

  Values find_response(const std::size_t k, const Field<double> &displacement) {
    links[k].restriction.gather(Nodes<double>{displacement.data()});
    Values forces(links[k].loads.size());
    links[k].host.find_response(links[k].restriction.values.to_vector(), forces);
    return forces;
  }

  std::vector<Link> links;
  Buffer<double> largest;
  WatchedEntries<double> watched_displacement;
  WatchedEntries<float> watched_acceleration;
};

} // namespace jiban::device::JIBAN_BACK_END
