#pragma once

#include "algorithms/vectors.h"
#include "device/back_end.h"
#include "kernels/short_formats.h"
#include "kernels/tetrahedron.h"

namespace jiban::device::JIBAN_BACK_END {

using kernels::Vector3;

/// A kernel's view of a vector, node by node.
template <typename Number>
struct Nodes {
  Number *data;

  JIBAN_DEVICE Vector3<Number> get(const std::size_t node) const {
    return {data[3 * node], data[3 * node + 1], data[3 * node + 2]};
  }

  JIBAN_DEVICE void set(const std::size_t node, const Vector3<Number> &value) const {
    data[3 * node] = value[0];
    data[3 * node + 1] = value[1];
    data[3 * node + 2] = value[2];
  }

  JIBAN_DEVICE void add_atomically(const std::size_t node, const Vector3<Number> &value) const {
    atomic_add(data + 3 * node, value[0]);
    atomic_add(data + 3 * node + 1, value[1]);
    atomic_add(data + 3 * node + 2, value[2]);
  }
};

/// The same for a vector in float or in FP21. Memory bounds the kernels, so the branch costs nothing.
struct ShortNodes {
  bool fp21;
  Nodes<float> plain;
  std::uint64_t *packed;

  JIBAN_DEVICE Vector3<float> get(const std::size_t node) const {
    return fp21 ? kernels::unpack_node(packed[node]) : plain.get(node);
  }

  JIBAN_DEVICE void set(const std::size_t node, const Vector3<float> &value) const {
    if (fp21)
      packed[node] = kernels::pack_node(value[0], value[1], value[2]);
    else
      plain.set(node, value);
  }
};

class ShortVector {
public:
  ShortVector(Device &device, const std::size_t n_nodes, const bool fp21)
      : fp21(fp21), plain(device, fp21 ? 0 : 3 * n_nodes), packed(device, fp21 ? n_nodes : 0) {}

  ShortNodes view() const { return {fp21, {plain.data()}, packed.data()}; }
  std::size_t bytes() const { return plain.bytes() + packed.bytes(); }

private:
  bool fp21;
  Buffer<float> plain;
  Buffer<std::uint64_t> packed;
};

template <typename Number>
JIBAN_DEVICE Vector3<Number> scaled(const Number factor, const Vector3<Number> &a) {
  return {factor * a[0], factor * a[1], factor * a[2]};
}

/// a + factor b.
template <typename Number>
JIBAN_DEVICE Vector3<Number> plus(const Vector3<Number> &a, const Number factor, const Vector3<Number> &b) {
  return {a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]};
}

/// In double precision, whose range holds the product of any floats.
JIBAN_DEVICE double inner(const Vector3<float> &a, const Vector3<float> &b) {
  return double(a[0]) * b[0] + double(a[1]) * b[1] + double(a[2]) * b[2];
}

/// A vector for the algorithms. It has room for ghosts after its owned entries.
template <typename Number>
struct Field : Buffer<Number> {
  Field() = default;
  Field(Device &device, const std::size_t n_owned, const std::size_t n_all)
      : Buffer<Number>(device, n_all), device(&device), n_owned(n_owned) {}

  Number *begin() const { return this->data(); }
  void swap(Field &other) { std::swap(*this, other); }

  Device *device = nullptr;
  std::size_t n_owned = 0;
};

template <typename Term>
struct SumOfTerms {
  Term term;
  JIBAN_DEVICE void operator()(const std::size_t i, Sums<1> &sum) const { sum[0] += term(i); }
};

template <typename First, typename Second, typename Work>
struct SumsBeforeUpdate {
  First first;
  Second second;
  Work update;

  JIBAN_DEVICE void operator()(const std::size_t i, Sums<2> &sums) const {
    sums[0] += first(i);
    sums[1] += second(i);
    update(i);
  }
};

} // namespace jiban::device::JIBAN_BACK_END

namespace jiban {

template <typename Entry>
struct Executor<device::JIBAN_BACK_END::Field<Entry>> {
  using Number = Entry;
  using Field = device::JIBAN_BACK_END::Field<Entry>;

  template <typename Work>
  static void for_each(const Field &layout, const Work &work) {
    layout.device->for_each(layout.n_owned, work);
  }

  template <typename Term>
  static double sum(const Field &layout, const Term &term) {
    return layout.device->template local_sums<1>(layout.n_owned,
                                                 device::JIBAN_BACK_END::SumOfTerms<Term>{term})[0];
  }

  template <typename First, typename Second, typename Work>
  static std::array<double, 2> sum_two_and_update(const Field &layout, const First &first,
                                                  const Second &second, const Work &update) {
    return layout.device->template local_sums<2>(
        layout.n_owned, device::JIBAN_BACK_END::SumsBeforeUpdate<First, Second, Work>{first, second, update});
  }

  static void sum_over_ranks(const Field &layout, double *values, const std::size_t n) {
    layout.device->sum_over_ranks(values, n);
  }

  static void allocate(const Field &layout, Field &field) {
    field = {*layout.device, layout.n_owned, layout.size()};
  }
};

} // namespace jiban
