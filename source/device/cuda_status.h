#pragma once

#include <jiban/base/error.h>
#include <jiban/base/text.h>

#include <cuda_runtime.h>

namespace jiban::device {

/// Throws RunError unless a call of CUDA succeeded.
inline void check(const cudaError_t status, const char *activity) {
  if (status == cudaSuccess)
    return;
  // Or the next launch would be blamed for it.
  cudaGetLastError();
  throw RunError(concat("The GPU failed while ", activity, ": ", cudaGetErrorString(status), ". ",
                        status == cudaErrorMemoryAllocation
                            ? "Use more GPUs or a coarser mesh, or set Solver/Device = cpu."
                            : "Check it with nvidia-smi, or set Solver/Device = cpu."));
}

} // namespace jiban::device
