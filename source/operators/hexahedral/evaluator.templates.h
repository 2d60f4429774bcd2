#pragma once

#include "operators/hexahedral/evaluator.h"

namespace jiban::hexahedral {

template <typename Number, int n_components, int degree>
class FixedDegree final : public Evaluator<Number, n_components> {
public:
  using Base = Evaluator<Number, n_components>;

  explicit FixedDegree(const MatrixFree<Number> &data) : evaluation(data) {}

  typename Base::Access &access() override { return evaluation; }
  void reinit(const unsigned int batch) override { evaluation.reinit(batch); }
  void evaluate(const typename Base::Flags flags) override { evaluation.evaluate(flags); }
  void integrate(const typename Base::Flags flags) override { evaluation.integrate(flags); }

private:
  dealii::FEEvaluation<3, degree, degree + 1, n_components, Number, Wide<Number>> evaluation;
};

template <typename Number, int n_components, int degree>
std::unique_ptr<Evaluator<Number, n_components>> make_up_to_degree(const MatrixFree<Number> &data) {
  if constexpr (degree > 1)
    if (data.get_dof_handler().get_fe().degree < degree)
      return make_up_to_degree<Number, n_components, degree - 1>(data);
  return std::make_unique<FixedDegree<Number, n_components, degree>>(data);
}

template <typename Number, int n_components>
auto Evaluator<Number, n_components>::make(const MatrixFree<Number> &data) -> std::unique_ptr<Evaluator> {
  return make_up_to_degree<Number, n_components, 8>(data);
}

} // namespace jiban::hexahedral
