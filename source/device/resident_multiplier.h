#pragma once

#include "device/elastic_operator.h"
#include "device/multiplier.h"

#include <jiban/base/error.h>

#include <chrono>

namespace jiban::device::JIBAN_BACK_END {

class ResidentMultiplier final : public Multiplier {
public:
  ResidentMultiplier(const Model &model, const CellPlan &plan)
      : device(model.sum), cells(device, model, plan), matrix(device, cells, plan, model.fine, model.soils) {}

  Result multiply(const Weights &weights, const Precision precision, const std::vector<double> &vector,
                  const unsigned int repeats) override {
    const std::size_t n = 3 * matrix.n_owned_nodes;
    if (vector.size() != n)
      throw InputError("A vector for the device must have three entries for each owned node.");
    const Buffer<double> src = matrix.make_vector<double>(), dst = matrix.make_vector<double>();
    const Buffer<float> short_dst = matrix.make_vector<float>();
    const ShortVector short_src(device, matrix.n_nodes, precision != Precision::fp32);
    const Nodes<double> x{src.data()}, y{dst.data()};
    const ShortNodes short_x = short_src.view();
    float *const short_y = short_dst.data();
    device.copy(x.data, vector.data(), n * sizeof(double));
    device.for_each(matrix.n_owned_nodes, [=] JIBAN_KERNEL(const std::size_t node) {
      const Vector3<double> value = x.get(node);
      short_x.set(node, {float(value[0]), float(value[1]), float(value[2])});
    });

    std::chrono::steady_clock::time_point start;
    for (unsigned int round = 0; round <= repeats; ++round) {
      if (precision == Precision::fp64) {
        device.zero(y.data, n * sizeof(double));
        matrix.add_product(weights, y.data, x.data);
      } else {
        device.zero(short_y, n * sizeof(float));
        matrix.add_product(weights, short_y, short_x, precision == Precision::fp16);
      }
      if (round == 0) {
        device.finish();
        start = std::chrono::steady_clock::now();
      }
    }
    device.finish();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

    if (precision != Precision::fp64)
      device.for_each(n, [=] JIBAN_KERNEL(const std::size_t i) { y.data[i] = short_y[i]; });
    const std::size_t bytes = precision == Precision::fp64
                                  ? matrix.table_bytes<double>() + 3 * n * sizeof(double)
                                  : matrix.table_bytes<float>() + short_src.bytes() + 2 * n * sizeof(float);
    Result result{std::vector<double>(n), repeats == 0 ? 0 : elapsed.count() / repeats, bytes};
    dst.download(result.product.data(), n);
    return result;
  }

private:
  Device device;
  Cells cells;
  ElasticOperator matrix;
};

} // namespace jiban::device::JIBAN_BACK_END
