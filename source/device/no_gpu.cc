#include "device/multiplier.h"

#include <jiban/base/error.h>

// Takes the place of gpu.cu in a build without CUDA.
namespace jiban::device {

namespace {

[[noreturn]] void refuse_gpu() {
  throw InputError("There is no usable GPU, since this build has no CUDA. Put nvcc on the PATH and configure "
                   "again with -DJIBAN_CUDA=ON, or set Solver/Device = cpu.");
}

} // namespace

void require_gpu(int /*rank_on_machine*/, int /*ranks_on_machine*/) {
  refuse_gpu();
}

std::unique_ptr<Stepper> make_gpu_stepper(const Model & /*model*/, int /*rank_on_machine*/,
                                          int /*ranks_on_machine*/) {
  refuse_gpu();
}

std::unique_ptr<Multiplier> make_gpu_multiplier(const Model & /*model*/) {
  refuse_gpu();
}

} // namespace jiban::device
