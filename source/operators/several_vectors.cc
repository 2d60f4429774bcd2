#include "operators/several_vectors.h"

#include "operators/ghost_exchange.h"
#include "operators/operator_sum.h"

namespace jiban {

template <typename Number>
void add_products(const Operator<Number> &matrix, const Weights &weights, const Vectors<Number> &dst,
                  const ConstVectors<Number> &src) {
  const auto one_by_one = [&](const auto &term) {
    for (std::size_t k = 0; k < dst.size(); ++k)
      term.add_product(weights, *dst[k], *src[k]);
  };
  if (const auto *sum = dynamic_cast<const OperatorSum<Number> *>(&matrix)) {
    add_products(*sum->first, weights, dst, src);
    one_by_one(*sum->second);
  } else if (const auto *staged = dynamic_cast<const StagedOperator<Number> *>(&matrix)) {
    staged->run_stages(weights, dst, src);
  } else {
    one_by_one(matrix);
  }
}

template void add_products(const Operator<float> &, const Weights &, const Vectors<float> &,
                           const ConstVectors<float> &);
template void add_products(const Operator<double> &, const Weights &, const Vectors<double> &,
                           const ConstVectors<double> &);

} // namespace jiban
