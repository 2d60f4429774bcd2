#pragma once

#include "algorithms/error_forecast.h"
#include "device/vectors.h"

namespace jiban::device::JIBAN_BACK_END {

/// The loops of the forecast on the device. Only a few numbers for each piece cross to the host.
class ResidentForecast final : public ErrorForecast {
public:
  ResidentForecast(Device &device, const std::size_t size)
      : ErrorForecast(size), device(device), errors(device, depth * size),
        sketches(device, n_pieces * depth * sketch_size), own_signs(device, signs), table(device, n_pieces) {}

  void add_errors(double *guess, const std::vector<Shares> &shares) const override {
    table.upload(shares.data(), n_pieces);
    const Shares *const of_piece = table.data();
    const float *const old = errors.data();
    const std::size_t n = size, first = newest + depth, n_used = n_known - 1;
    device.for_each(n, [=] JIBAN_KERNEL(const std::size_t i) {
      double sum = 0;
      for (unsigned int age = 0; age < n_used; ++age)
        sum += of_piece[i / piece_size][age] * old[(first - age) % depth * n + i];
      guess[i] += sum;
    });
  }

  std::vector<Shares> store(const double *error, const double *force) override {
    const std::size_t n = size, own = newest;
    float *const kept = errors.data() + own * n, *const all = sketches.data();
    const float *const sign = own_signs.data();
    Shares *const products = table.data();
    device.for_each(n, [=] JIBAN_KERNEL(const std::size_t i) { kept[i] = float(error[i]); });
    device.for_each(n_pieces * sketch_size, [=] JIBAN_KERNEL(const std::size_t k) {
      const std::size_t piece = k / sketch_size;
      float sum = 0;
      for (std::size_t i = k % sketch_size; i < piece_size && piece * piece_size + i < n; i += sketch_size)
        sum += sign[i] * float(force[piece * piece_size + i]);
      all[(piece * depth + own) * sketch_size + k % sketch_size] = sum;
    });
    device.for_each(n_pieces * depth, [=] JIBAN_KERNEL(const std::size_t k) {
      double sum = 0;
      for (std::size_t i = 0; i < sketch_size; ++i)
        sum += double(all[(k - k % depth + own) * sketch_size + i]) * all[k * sketch_size + i];
      products[k / depth][k % depth] = sum;
    });
    return table.to_vector();
  }

private:
  Device &device;
  Buffer<float> errors;   ///< By slot and entry.
  Buffer<float> sketches; ///< By piece, slot and entry.
  Buffer<float> own_signs;
  mutable Buffer<Shares> table;
};

} // namespace jiban::device::JIBAN_BACK_END
