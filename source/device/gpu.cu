#include "device/explicit_stepper.h"
#include "device/implicit_stepper.h"
#include "device/resident_multiplier.h"

namespace jiban::device {

namespace {

void select_gpu(const int rank_on_machine, const int ranks_on_machine) {
  require_gpu(rank_on_machine, ranks_on_machine);
  int count = 0;
  check(cudaGetDeviceCount(&count), "starting");
  check(cudaSetDevice(rank_on_machine % count), "starting");
}

} // namespace

void require_gpu(const int rank_on_machine, const int ranks_on_machine) {
  const char *const instead = ", or set Solver/Device = cpu.";
  if (rank_on_machine < 0 || rank_on_machine >= ranks_on_machine)
    throw InputError(concat("There is no rank ", rank_on_machine, " among ", ranks_on_machine, "."));

  int count = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    cudaGetLastError();
    throw InputError(concat("There is no usable GPU (", cudaGetErrorString(status),
                            "). Run on a machine with an NVIDIA GPU and a driver for CUDA ",
                            CUDART_VERSION / 1000, instead));
  }
  if (count != 1 && count < ranks_on_machine)
    throw InputError(concat("Each rank needs a GPU of its own, but ", ranks_on_machine,
                            " ranks on this machine see only ", count,
                            ". Start fewer ranks on it, let each see one GPU or all", instead));

  // Every rank looks at all that will be used, so that they come to the same end.
  for (int index = 0; index < std::min(count, ranks_on_machine); ++index) {
    int major = 0;
    if (cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, index) != cudaSuccess || major < 8)
      throw InputError(concat("GPU ", index, " is not usable: Jiban needs compute capability 8.0 or later. ",
                              "Choose another with CUDA_VISIBLE_DEVICES", instead));
  }
}

std::unique_ptr<Stepper> make_gpu_stepper(const Model &model, const int rank_on_machine,
                                          const int ranks_on_machine) {
  select_gpu(rank_on_machine, ranks_on_machine);
  if (model.is_explicit)
    return std::make_unique<on_gpu::ExplicitStepper>(model, CellPlan(model));
  return std::make_unique<on_gpu::ImplicitStepper>(model, CellPlan(model));
}

std::unique_ptr<Multiplier> make_gpu_multiplier(const Model &model) {
  select_gpu(0, 1);
  return std::make_unique<on_gpu::ResidentMultiplier>(model, CellPlan(model));
}

} // namespace jiban::device
