#pragma once

#include "kernels/cell_chunks.h"
#include "operators/model_checks.h"
#include "operators/several_vectors.h"

namespace jiban {

/// The messages around a loop over cells: ghost values before it, and sums to their owners after it.
template <typename Number>
class GhostExchange {
public:
  virtual ~GhostExchange() = default;

  /// Runs the stages of the loop, hiding both exchanges behind cells that need neither.
  template <typename Work>
  void overlap(const Vectors<Number> &dst, const ConstVectors<Number> &src, const Work &work) {
    for (std::size_t k = 0; k < dst.size(); ++k)
      assert(dst[k] != src[k] && dst[k]->size() == src[k]->size() && !dst[k]->has_ghost_elements());
    start_values(src);
    work(kernels::Stage::before_ghosts);
    finish_values(src);
    work(kernels::Stage::with_ghosts);
    start_sums(dst);
    work(kernels::Stage::after_ghosts);
    finish_sums(dst);
    for (const Vector<Number> *vector : src)
      vector->zero_out_ghost_values();
  }

private:
  virtual void start_values(const ConstVectors<Number> &src) {
    for (unsigned int k = 0; k < src.size(); ++k)
      src[k]->update_ghost_values_start(k);
  }

  virtual void finish_values(const ConstVectors<Number> &src) {
    for (const Vector<Number> *vector : src)
      vector->update_ghost_values_finish();
  }

  virtual void start_sums(const Vectors<Number> &dst) {
    for (unsigned int k = 0; k < dst.size(); ++k)
      dst[k]->compress_start(k, dealii::VectorOperation::add);
  }

  virtual void finish_sums(const Vectors<Number> &dst) {
    for (Vector<Number> *vector : dst)
      vector->compress_finish(dealii::VectorOperation::add);
  }
};

/// An operator whose cells run in stages around such an exchange.
template <typename Number>
class StagedOperator : public Operator<Number> {
public:
  void add_product(const Weights &weights, Vector<Number> &dst, const Vector<Number> &src) const final {
    check_vector(dst, this->partitioner());
    check_vector(src, this->partitioner());
    run_stages(weights, {&dst}, {&src});
  }

  void run_stages(const Weights &weights, const Vectors<Number> &dst, const ConstVectors<Number> &src) const {
    exchange->overlap(dst, src, [&](const kernels::Stage stage) { add_stage(stage, weights, dst, src); });
  }

  mutable std::unique_ptr<GhostExchange<Number>> exchange = std::make_unique<GhostExchange<Number>>();

private:
  virtual void add_stage(kernels::Stage stage, const Weights &weights, const Vectors<Number> &dst,
                         const ConstVectors<Number> &src) const = 0;
};

} // namespace jiban
