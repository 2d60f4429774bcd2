#pragma once

#include "base/portable.h"
#include "device/cuda_status.h"

#include <cuda_fp16.h>

#include <algorithm>
#include <array>
#include <memory>

#define JIBAN_BACK_END on_gpu
#define JIBAN_DEVICE __device__ __forceinline__
#define JIBAN_UNROLL_ON_GPU JIBAN_UNROLL

/// The current CUDA device and its default stream. back_end.h describes the parts.
namespace jiban::device::on_gpu {

template <typename Number>
struct Lanes {
  static constexpr unsigned int width = 1;
  using Real = Number;

  template <typename Value>
  JIBAN_DEVICE static Real pack(const Value &value) {
    return value(0);
  }

  JIBAN_DEVICE static Number get(const Real x, unsigned int /*lane*/) { return x; }
};

/// FP16 is faster than float only in pairs, so a thread takes two cells.
struct Halves {
  Halves() = default;
  JIBAN_DEVICE Halves(const float constant) : values(__float2half2_rn(constant)) {}
  JIBAN_DEVICE explicit Halves(const __half2 pair) : values(pair) {}

  JIBAN_DEVICE friend Halves operator+(const Halves a, const Halves b) { return Halves(a.values + b.values); }
  JIBAN_DEVICE friend Halves operator-(const Halves a, const Halves b) { return Halves(a.values - b.values); }
  JIBAN_DEVICE friend Halves operator*(const Halves a, const Halves b) { return Halves(a.values * b.values); }
  JIBAN_DEVICE Halves operator-() const { return Halves(-values); }
  JIBAN_DEVICE void operator+=(const Halves other) { values += other.values; }
  JIBAN_DEVICE void operator-=(const Halves other) { values -= other.values; }

  __half2 values;
};

struct HalfLanes {
  static constexpr unsigned int width = 2;
  using Real = Halves;

  template <typename Value>
  JIBAN_DEVICE static Real pack(const Value &value) {
    return Halves(__floats2half2_rn(value(0), value(1)));
  }

  JIBAN_DEVICE static float get(const Real x, const unsigned int lane) {
    return lane == 0 ? __low2float(x.values) : __high2float(x.values);
  }
};

template <typename Number>
JIBAN_DEVICE void atomic_add(Number *target, const Number value) {
  atomicAdd(target, value);
}

/// For numbers that are not negative, whose bits have the order of integers.
JIBAN_DEVICE void atomic_raise(double *target, const double value) {
  if (value > *target)
    atomicMax(reinterpret_cast<long long *>(target), __double_as_longlong(value));
}

constexpr unsigned int warp_size = 32, threads_per_block = 256, most_summing_blocks = 1024, most_sums = 4;

template <typename Kernel>
__global__ void __launch_bounds__(threads_per_block) run_each(const std::size_t n, const Kernel kernel) {
  const std::size_t i = std::size_t(blockIdx.x) * threads_per_block + threadIdx.x;
  if (i < n)
    kernel(i);
}

/// Leaves `n_sums` partial sums for each block.
template <unsigned int n_sums, typename Kernel>
__global__ void __launch_bounds__(threads_per_block)
    run_sums(const std::size_t n, const Kernel kernel, double *partial) {
  std::array<double, n_sums> sums{};
  for (std::size_t i = std::size_t(blockIdx.x) * threads_per_block + threadIdx.x; i < n;
       i += std::size_t(gridDim.x) * threads_per_block)
    kernel(i, sums);

  __shared__ double of_warps[n_sums][threads_per_block / warp_size];
  JIBAN_UNROLL
  for (unsigned int k = 0; k < n_sums; ++k) {
    for (unsigned int distance = warp_size / 2; distance > 0; distance /= 2)
      sums[k] += __shfl_down_sync(0xffffffff, sums[k], distance);
    if (threadIdx.x % warp_size == 0)
      of_warps[k][threadIdx.x / warp_size] = sums[k];
  }
  __syncthreads();
  if (threadIdx.x < n_sums) {
    double sum = 0;
    for (const double part : of_warps[threadIdx.x])
      sum += part;
    partial[blockIdx.x * n_sums + threadIdx.x] = sum;
  }
}

template <unsigned int n_sums>
struct PartialSums {
  const double *partial;

  JIBAN_DEVICE void operator()(const std::size_t block, std::array<double, n_sums> &sums) const {
    JIBAN_UNROLL
    for (unsigned int k = 0; k < n_sums; ++k)
      sums[k] += partial[block * n_sums + k];
  }
};

template <typename Task>
__global__ void __launch_bounds__(Task::n_threads) run_chunks(const unsigned int begin, const Task task) {
  __shared__ typename Task::Shared shared;
  const unsigned int chunk = begin + blockIdx.x;
  // The whole block leaves, or none of it.
  if (!task.concerns(chunk))
    return;
  task.load(chunk, threadIdx.x, Task::n_threads, shared);
  __syncthreads();
  task.compute(chunk, threadIdx.x, Task::n_threads, shared);
  __syncthreads();
  task.store(chunk, threadIdx.x, Task::n_threads, shared);
}

class Queue {
public:
  Queue()
      : partial(static_cast<double *>(allocate(most_summing_blocks * most_sums * sizeof(double), false)),
                cudaFree),
        totals(static_cast<double *>(allocate(most_sums * sizeof(double), true)), cudaFreeHost) {
    cudaEvent_t created = nullptr;
    check(cudaEventCreateWithFlags(&created, cudaEventDisableTiming), "creating an event");
    event.reset(created);
  }

  static std::string name() {
    int index = 0;
    cudaDeviceProp properties{};
    check(cudaGetDevice(&index), "looking up its number");
    check(cudaGetDeviceProperties(&properties, index), "looking up its name");
    return properties.name;
  }

  static void *allocate(const std::size_t bytes, const bool pinned) {
    void *memory = nullptr;
    check(pinned ? cudaMallocHost(&memory, bytes) : cudaMalloc(&memory, bytes),
          pinned ? "pinning memory of the host" : "allocating memory");
    return memory;
  }

  static void release(void *memory, const bool pinned) { pinned ? cudaFreeHost(memory) : cudaFree(memory); }

  void zero(void *memory, const std::size_t bytes) {
    if (bytes > 0)
      check(cudaMemsetAsync(memory, 0, bytes), "clearing memory");
  }

  void copy(void *to, const void *from, const std::size_t bytes) {
    if (bytes > 0)
      check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault), "copying memory");
  }

  void mark() { check(cudaEventRecord(event.get()), "recording an event"); }
  void wait_for_mark() { check(cudaEventSynchronize(event.get()), "running kernels"); }

  template <typename Kernel>
  void for_each(const std::size_t n, const Kernel &kernel) {
    if (n == 0)
      return;
    run_each<<<blocks_for(n), threads_per_block>>>(n, kernel);
    check(cudaGetLastError(), "starting a loop");
  }

  template <unsigned int n_sums, typename Kernel>
  std::array<double, n_sums> local_sums(const std::size_t n, const Kernel &kernel) {
    static_assert(n_sums <= most_sums);
    std::array<double, n_sums> sums{};
    if (n == 0)
      return sums;
    // One more block adds up the others, and writes straight into pinned memory.
    const unsigned int n_blocks = std::min(blocks_for(n), most_summing_blocks);
    run_sums<n_sums><<<n_blocks, threads_per_block>>>(n, kernel, partial.get());
    run_sums<n_sums><<<1, threads_per_block>>>(n_blocks, PartialSums<n_sums>{partial.get()}, totals.get());
    check(cudaGetLastError(), "starting a sum");
    check(cudaStreamSynchronize(nullptr), "running kernels");
    std::copy_n(totals.get(), n_sums, sums.begin());
    return sums;
  }

  template <typename Task>
  void for_each_chunk(const unsigned int begin, const unsigned int end, const Task &task) {
    if (begin == end)
      return;
    run_chunks<<<end - begin, Task::n_threads>>>(begin, task);
    check(cudaGetLastError(), "starting a loop over cells");
  }

private:
  static unsigned int blocks_for(const std::size_t n) {
    return (n + threads_per_block - 1) / threads_per_block;
  }

  std::unique_ptr<double, decltype(&cudaFree)> partial, totals;
  std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)> event{nullptr, cudaEventDestroy};
};

} // namespace jiban::device::on_gpu
