#pragma once

// The loops of this folder are written once and compiled twice, each time into the namespace
// JIBAN_BACK_END: by the C++ compiler for the host, and by nvcc for the GPU. A back end supplies
//
// - Queue, which runs its work in order, but possibly later. wait_for_mark() returns when all before the last
//   mark() is done. for_each() calls `kernel(i)`, and local_sums() `kernel(i, sums)` and waits.
//   for_each_chunk() runs the three phases of a task, with a barrier between them;
// - Lanes and HalfLanes, the packs of numbers in which a thread works on `width` cells at once;
// - atomic_add() and atomic_raise(), and the mark JIBAN_DEVICE for a function that a kernel calls.
//
// algorithms/vectors.h has the rules for kernels.

#if defined(__CUDACC__)
#include "device/cuda_back_end.h"
#else
#include "device/host_back_end.h"
#endif

#include <functional>
#include <memory>
#include <vector>

namespace jiban::device::JIBAN_BACK_END {

template <unsigned int n>
using Sums = std::array<double, n>;

/// One rank's device.
class Device : public Queue {
public:
  explicit Device(std::function<void(double *, std::size_t)> sum) : sum(std::move(sum)) {}

  /// Between host and device.
  void copy(void *to, const void *from, const std::size_t size) {
    bytes_crossed += size;
    Queue::copy(to, from, size);
  }

  template <unsigned int n_sums, typename Kernel>
  Sums<n_sums> local_sums(const std::size_t n, const Kernel &kernel) {
    bytes_crossed += sizeof(Sums<n_sums>);
    return Queue::local_sums<n_sums>(n, kernel);
  }

  /// Over all ranks.
  template <unsigned int n_sums, typename Kernel>
  Sums<n_sums> sums(const std::size_t n, const Kernel &kernel) {
    Sums<n_sums> result = local_sums<n_sums>(n, kernel);
    sum_over_ranks(result.data(), n_sums);
    return result;
  }

  void sum_over_ranks(double *values, const std::size_t n) const {
    if (sum)
      sum(values, n);
  }

  void finish() {
    mark();
    wait_for_mark();
  }

  std::size_t bytes = 0; ///< Of all buffers.
  std::size_t bytes_crossed = 0;

private:
  std::function<void(double *, std::size_t)> sum;
};

/// Memory of the device, which it must not outlive. Only kernels may look behind its pointer.
template <typename T>
class Buffer {
public:
  Buffer() = default;

  /// Zeros. Without entries, the pointer is null.
  Buffer(Device &device, const std::size_t n)
      : memory(n == 0 ? nullptr : static_cast<T *>(Queue::allocate(n * sizeof(T), false)),
               Release{&device, n}) {
    device.bytes += n * sizeof(T);
    device.zero(data(), n * sizeof(T));
  }

  Buffer(Device &device, const std::vector<T> &values) : Buffer(device, values.size()) {
    device.copy(data(), values.data(), values.size() * sizeof(T));
    device.finish();
  }

  T *data() const { return memory.get(); }
  std::size_t size() const { return memory ? memory.get_deleter().n : 0; }
  std::size_t bytes() const { return size() * sizeof(T); }

  /// The first n entries.
  void download(T *values, const std::size_t n) const {
    if (n == 0)
      return;
    memory.get_deleter().device->copy(values, data(), n * sizeof(T));
    memory.get_deleter().device->finish();
  }

  void upload(const T *values, const std::size_t n) {
    if (n == 0)
      return;
    memory.get_deleter().device->copy(data(), values, n * sizeof(T));
    memory.get_deleter().device->finish();
  }

  /// The first n entries, or all if there are fewer.
  std::vector<T> to_vector(const std::size_t n = SIZE_MAX) const {
    std::vector<T> values(std::min(n, size()));
    download(values.data(), values.size());
    return values;
  }

private:
  struct Release {
    Device *device;
    std::size_t n;

    void operator()(T *pointer) const {
      device->bytes -= n * sizeof(T);
      Queue::release(pointer, false);
    }
  };

  std::unique_ptr<T, Release> memory{nullptr, Release{nullptr, 0}};
};

/// Memory of the host that the device can copy to and from while both go on working.
class Pinned {
public:
  explicit Pinned(const std::size_t bytes = 0)
      : memory(bytes == 0 ? nullptr : Queue::allocate(bytes, true)) {}

  void *data() const { return memory.get(); }

private:
  struct Release {
    void operator()(void *pointer) const { Queue::release(pointer, true); }
  };

  std::unique_ptr<void, Release> memory;
};

} // namespace jiban::device::JIBAN_BACK_END
