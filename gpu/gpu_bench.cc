#include "device/cuda_status.h"
#include "gpu/bench.h"

#include <cusparse.h>

#include <algorithm>
#include <list>

namespace jiban::gpu {

namespace {

using device::check;

void check_sparse(const cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw RunError(concat("cuSPARSE failed: ", cusparseGetErrorString(status), "."));
}

using GpuMemory = std::shared_ptr<void>;

GpuMemory allocate(const std::size_t bytes) {
  void *memory = nullptr;
  check(cudaMalloc(&memory, std::max<std::size_t>(bytes, 1)), "allocating memory");
  return {memory, cudaFree};
}

template <typename T>
GpuMemory upload(const std::vector<T> &values) {
  GpuMemory memory = allocate(values.size() * sizeof(T));
  check(cudaMemcpy(memory.get(), values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice),
        "uploading");
  return memory;
}

/// The mean over the repeats, after a round that is not timed.
template <typename Work>
double seconds_on_gpu(const unsigned int repeats, const Work &work) {
  const auto run = [&](const unsigned int rounds) {
    for (unsigned int round = 0; round < rounds; ++round)
      work();
    check(cudaDeviceSynchronize(), "running a yardstick");
  };
  run(1);
  return seconds_for([&] { run(repeats); }) / repeats;
}

/// Rows of the matrix, and their product with a vector.
class SparseSlab {
public:
  SparseSlab(cusparseHandle_t handle, const SparseRows &rows, const std::size_t n_columns, void *vector,
             double *product)
      : handle(handle), starts(upload(rows.starts)), columns(upload(rows.columns)),
        values(upload(rows.values)) {
    cusparseSpMatDescr_t created = nullptr;
    check_sparse(cusparseCreateCsr(&created, rows.size(), n_columns, rows.values.size(), starts.get(),
                                   columns.get(), values.get(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                   CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    matrix = {created, cusparseDestroySpMat};
    x = describe(n_columns, vector);
    y = describe(rows.size(), product);
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    workspace = allocate(bytes);
#if CUDART_VERSION >= 12040
    call(cusparseSpMV_preprocess, workspace.get());
#endif
  }

  void multiply() const {
    call(cusparseSpMV, workspace.get());
  }

private:
  static std::shared_ptr<cusparseDnVecDescr> describe(const std::size_t n, void *data) {
    cusparseDnVecDescr_t created = nullptr;
    check_sparse(cusparseCreateDnVec(&created, n, data, CUDA_R_64F));
    return {created, cusparseDestroyDnVec};
  }

  template <typename Function, typename Last>
  void call(const Function &function, const Last last) const {
    const double one = 1, zero = 0;
    check_sparse(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix.get(), x.get(), &zero,
                          y.get(), CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, last));
  }

  cusparseHandle_t handle;
  GpuMemory starts, columns, values, workspace;
  std::shared_ptr<cusparseSpMatDescr> matrix;
  std::shared_ptr<cusparseDnVecDescr> x, y;
};

class GpuBench final : public Bench {
public:
  std::unique_ptr<device::Stepper> make_stepper(const device::Model &model) const override {
    return device::make_gpu_stepper(model, 0, 1);
  }

  std::unique_ptr<device::Multiplier> make_multiplier(const device::Model &model) const override {
    return device::make_gpu_multiplier(model);
  }

  double default_dofs() const override {
    // The assembled matrix needs the most memory, a little over 1000 bytes for each DoF.
    return std::min(2e7, free_bytes() / 1300.);
  }

  double bandwidth() const override {
    const std::size_t bytes = std::min(std::size_t(1) << 30, free_bytes() / 4);
    const GpuMemory from = allocate(bytes), to = allocate(bytes);
    check(cudaMemset(from.get(), 1, bytes), "filling memory");
    return 2 * bytes / seconds_on_gpu(10, [&] {
             check(cudaMemcpyAsync(to.get(), from.get(), bytes, cudaMemcpyDeviceToDevice), "copying memory");
           });
  }

  std::string sparse_name() const override { return "cuSPARSE CSR, double"; }

  device::Multiplier::Result sparse_product(const Assembly &assembly, const Values &vector,
                                            const unsigned int repeats) const override {
    cusparseHandle_t handle = nullptr;
    check_sparse(cusparseCreate(&handle));
    const std::shared_ptr<cusparseContext> owner(handle, cusparseDestroy);

    const std::size_t n = vector.size();
    device::Multiplier::Result result{Values(n), 0, 2 * n * sizeof(double)};
    const GpuMemory x = upload(vector), y = upload(result.product);
    std::list<SparseSlab> slabs;
    for (std::size_t k = 0; k < assembly.n_slabs(); ++k) {
      const SparseRows rows = assembly.slab(k);
      slabs.emplace_back(handle, rows, n, x.get(),
                         static_cast<double *>(y.get()) + 3 * k * assembly.nodes_per_slab);
      result.bytes += rows.bytes();
    }
    result.seconds = seconds_on_gpu(repeats, [&] {
      for (const SparseSlab &slab : slabs)
        slab.multiply();
    });
    check(cudaMemcpy(result.product.data(), y.get(), n * sizeof(double), cudaMemcpyDeviceToHost),
          "downloading");
    return result;
  }

private:
  static std::size_t free_bytes() {
    std::size_t available = 0, total = 0;
    check(cudaMemGetInfo(&available, &total), "looking up its memory");
    return available;
  }
};

} // namespace

std::unique_ptr<Bench> make_gpu_bench() {
  device::require_gpu(0, 1);
  return std::make_unique<GpuBench>();
}

} // namespace jiban::gpu
