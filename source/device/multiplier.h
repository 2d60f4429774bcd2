#pragma once

#include "device/stepper.h"

namespace jiban::device {

enum class Precision {
  fp64,
  fp32,
  fp21, ///< Single precision with a source vector in FP21.
  fp16  ///< The same with the cells' arithmetic in FP16.
};

/// The stepper's operator on the fine level by itself, to check it and to time it.
class Multiplier {
public:
  virtual ~Multiplier() = default;

  struct Result {
    std::vector<double> product;
    double seconds; ///< The mean over the repeats of clearing the result and multiplying, without transfers.
    std::size_t bytes; ///< The least traffic of that: tables and source once, and the result twice.
  };

  /// Vectors hold the owned entries. One product that is not timed comes before the repeats.
  virtual Result multiply(const Weights &weights, Precision precision, const std::vector<double> &vector,
                          unsigned int repeats) = 0;
};

std::unique_ptr<Multiplier> make_host_multiplier(const Model &model);

/// On the first GPU. Throws as make_gpu_stepper() does.
std::unique_ptr<Multiplier> make_gpu_multiplier(const Model &model);

} // namespace jiban::device
