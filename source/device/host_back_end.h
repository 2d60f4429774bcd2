#pragma once

#include "base/portable.h"

#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <new>
#include <string>

#define JIBAN_BACK_END on_host
#define JIBAN_DEVICE JIBAN_INLINE
#define JIBAN_UNROLL_ON_GPU

/// One core of this processor in the role of the device. back_end.h describes the parts.
namespace jiban::device::on_host {

template <typename Number>
struct Lanes {
  static constexpr unsigned int width = 32 / sizeof(Number);
  using Real [[gnu::vector_size(32)]] = Number;

  template <typename Value>
  JIBAN_INLINE static Real pack(const Value &value) {
    if constexpr (width == 4)
      return Real{value(0), value(1), value(2), value(3)};
    else
      return Real{value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)};
  }

  JIBAN_INLINE static Number get(const Real &x, const unsigned int lane) { return x[lane]; }
};

/// FP16 arithmetic, imitated by rounding after each operation.
struct Halves {
  using Floats = Lanes<float>::Real;

  Halves() = default;
  Halves(const float constant) : values(Floats{} + constant) {}

  /// To eleven bits, with FP16's gradual underflow and its overflow.
  [[gnu::noinline]] static Halves rounded(const Floats x) {
    using Bits = Lanes<std::int32_t>::Real;
    constexpr std::int32_t smallest_normal = (127 - 14) << 23;
    const Bits exponent = Bits(x) & 0x7f800000;
    // Adding a number 13 binary places larger pushes out the bits that FP16 lacks.
    const auto large =
        Floats((exponent > smallest_normal ? exponent : smallest_normal) + (13 << 23) + (1 << 22));
    const Floats near = (x + large) - large;
    Halves result;
    result.values = near * near > 65504.F * 65504.F ? near * std::numeric_limits<float>::infinity() : near;
    return result;
  }

  friend Halves operator+(const Halves &a, const Halves &b) { return rounded(a.values + b.values); }
  friend Halves operator-(const Halves &a, const Halves &b) { return rounded(a.values - b.values); }
  friend Halves operator*(const Halves &a, const Halves &b) { return rounded(a.values * b.values); }
  Halves operator-() const { return rounded(-values); }
  void operator+=(const Halves &other) { *this = *this + other; }
  void operator-=(const Halves &other) { *this = *this - other; }

  Floats values;
};

struct HalfLanes {
  static constexpr unsigned int width = Lanes<float>::width;
  using Real = Halves;

  template <typename Value>
  JIBAN_INLINE static Real pack(const Value &value) {
    return Halves::rounded(Lanes<float>::pack(value));
  }

  JIBAN_INLINE static float get(const Real &x, const unsigned int lane) { return x.values[lane]; }
};

template <typename Number>
JIBAN_INLINE void atomic_add(Number *target, const Number value) {
  *target += value;
}

JIBAN_INLINE void atomic_raise(double *target, const double value) {
  *target = value > *target ? value : *target;
}

class Queue {
public:
  static std::string name() { return "the GPU's code on the host"; }

  static void *allocate(const std::size_t bytes, bool /*pinned*/) {
    return ::operator new(bytes, std::align_val_t(64));
  }

  static void release(void *memory, bool /*pinned*/) { ::operator delete(memory, std::align_val_t(64)); }

  void zero(void *memory, const std::size_t bytes) {
    if (bytes > 0)
      std::memset(memory, 0, bytes);
  }

  void copy(void *to, const void *from, const std::size_t bytes) {
    if (bytes > 0)
      std::memcpy(to, from, bytes);
  }

  void mark() {}
  void wait_for_mark() {}

  template <typename Kernel>
  void for_each(const std::size_t n, const Kernel kernel) {
    for (std::size_t i = 0; i < n; ++i)
      kernel(i);
  }

  template <unsigned int n_sums, typename Kernel>
  std::array<double, n_sums> local_sums(const std::size_t n, const Kernel kernel) {
    std::array<double, n_sums> sums{};
    for (std::size_t i = 0; i < n; ++i)
      kernel(i, sums);
    return sums;
  }

  template <typename Task>
  [[gnu::noinline]] void for_each_chunk(const unsigned int begin, const unsigned int end, const Task task) {
    typename Task::Shared shared;
    for (unsigned int chunk = begin; chunk < end; ++chunk)
      if (task.concerns(chunk)) {
        task.load(chunk, 0, 1, shared);
        task.compute(chunk, 0, 1, shared);
        task.store(chunk, 0, 1, shared);
      }
  }
};

} // namespace jiban::device::on_host
