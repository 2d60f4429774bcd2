#pragma once

#include "device/halo.h"

namespace jiban::device::JIBAN_BACK_END {

/// A Restriction with its terms on the device.
class ResidentRestriction {
public:
  ResidentRestriction(Device &device, Halo &halo, const Restriction &restriction)
      : values(device, restriction.n_rows), device(device), halo(halo), terms(device, restriction.terms),
        has_ghosts(restriction.has_ghosts), sum_shared(restriction.sum_shared) {}

  /// values = R src.
  template <typename Source>
  void gather(const Source src) {
    if (has_ghosts)
      halo.update(src, [] {});
    const Triplet *const list = terms.data();
    double *const sums = values.data();
    device.zero(sums, values.bytes());
    device.for_each(terms.size(), [=] JIBAN_KERNEL(const std::size_t k) {
      const unsigned int c = list[k].column % 3;
      const auto node = src.get(list[k].column / 3);
      atomic_add(sums + list[k].row, list[k].value * (c == 0 ? node[0] : c == 1 ? node[1] : node[2]));
    });
    if (!sum_shared)
      return;
    Values all = values.to_vector();
    sum_shared(all);
    values.upload(all.data(), all.size());
  }

  /// dst += R^T forces.
  template <typename Force, typename Number>
  void scatter(const Force *const forces, Number *const dst) {
    if (has_ghosts)
      halo.clear(dst);
    const Triplet *const list = terms.data();
    device.for_each(terms.size(), [=] JIBAN_KERNEL(const std::size_t k) {
      atomic_add(dst + list[k].column, Number(list[k].value * forces[list[k].row]));
    });
    if (has_ghosts) {
      halo.start_sum(dst);
      halo.finish_sum(dst);
    }
  }

  Buffer<double> values;

protected:
  Device &device;

private:
  Halo &halo;
  Buffer<Triplet> terms;
  bool has_ghosts;
  std::function<void(Values &)> sum_shared;
};

/// A Tangent, whose products need nothing from the host.
class ResidentTangent : public ResidentRestriction {
public:
  ResidentTangent(Device &device, Halo &halo, const Tangent &tangent)
      : ResidentRestriction(device, halo, tangent.restriction), diagonal(device, tangent.diagonal),
        matrix(device, tangent.matrix), forces(device, values.size()) {}

  template <typename Number, typename Source>
  void add_product(Number *const dst, const Source src) {
    gather(src);
    const Triplet *const list = matrix.data();
    const double *const from = values.data();
    double *const to = forces.data();
    device.zero(to, forces.bytes());
    device.for_each(matrix.size(), [=] JIBAN_KERNEL(const std::size_t k) {
      atomic_add(to + list[k].row, list[k].value * from[list[k].column]);
    });
    scatter(to, dst);
  }

  Buffer<NodeBlock> diagonal;

private:
  Buffer<Triplet> matrix;
  Buffer<double> forces;
};

/// Some entries of a vector, on their way to the host in a chosen precision.
template <typename Number>
class WatchedEntries {
public:
  WatchedEntries() = default;
  WatchedEntries(Device &device, const std::vector<unsigned int> &entries)
      : entries(entries), resident(device, entries), values(device, entries.size()) {}

  void download(const Field<double> &vector, double *places) const {
    const unsigned int *const list = resident.data();
    const double *const from = vector.data();
    Number *const to = values.data();
    vector.device->for_each(entries.size(),
                            [=] JIBAN_KERNEL(const std::size_t k) { to[k] = Number(from[list[k]]); });
    const std::vector<Number> copy = values.to_vector();
    for (std::size_t k = 0; k < entries.size(); ++k)
      places[entries[k]] = copy[k];
  }

private:
  std::vector<unsigned int> entries;
  Buffer<unsigned int> resident;
  Buffer<Number> values;
};

} // namespace jiban::device::JIBAN_BACK_END
