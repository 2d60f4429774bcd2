#include "operators/dashpots.h"

#include "operators/operator_sum.h"
#include "operators/quadrature.h"

namespace jiban {

namespace {

template <typename Number>
class DashpotTerm : public NodalTerm<Number> {
public:
  explicit DashpotTerm(Dashpots<Number> dashpots) : dashpots(std::move(dashpots)) {}

  void add_product(const Weights &weights, Vector<Number> &dst, const Vector<Number> &src) const override {
    if (weights.damping != 0)
      dashpots.add_forces(weights.damping, dst,
                          [v = src.begin()](const unsigned int node) { return v + 3UL * node; });
  }

  void for_each_block(const Weights &weights,
                      const typename NodalTerm<Number>::BlockVisitor &visit) const override {
    for (const auto &block : dashpots.blocks()) {
      std::array<double, 9> matrix;
      for (unsigned int k = 0; k < 9; ++k)
        matrix[k] = weights.damping * block.matrix[k];
      visit(block.node, matrix);
    }
  }

  std::size_t memory_consumption() const override {
    return dashpots.blocks().size() * sizeof(dashpots.blocks()[0]);
  }

private:
  Dashpots<Number> dashpots;
};

} // namespace

template <typename Number>
Dashpots<Number>::Dashpots(const Space &space, const ImpedanceMap &impedance) {

  std::array<Vector<double>, 3> columns;
  for (auto &column : columns)
    column.reinit(space.partitioner());
  Vector<double> magnitude(space.partitioner());

  for_each_boundary_share(space, std::nullopt, [&](const BoundaryShare &share) {
    const dealii::Tensor<2, 3> z = impedance_tensor(impedance(share.boundary, share.material), share.normal);
    magnitude.local_element(3 * share.node) += std::abs(share.area) * dealii::trace(z);
    for (unsigned int i = 0; i < 3; ++i)
      for (unsigned int j = 0; j < 3; ++j)
        columns[j].local_element(3 * share.node + i) += share.area * z[i][j];
  });
  for (auto &column : columns)
    column.compress(dealii::VectorOperation::add);
  magnitude.compress(dealii::VectorOperation::add);

  for (unsigned int node = 0; node < space.n_owned_nodes(); ++node) {
    Block block{node, {}};
    for (unsigned int k = 0; k < 9; ++k)
      block.matrix[k] = columns[k % 3].local_element(3 * node + k / 3);
    // The shares of a quadratic triangle's vertex cancel.
    if (block.matrix[0] + block.matrix[4] + block.matrix[8] > 1e-9 * magnitude.local_element(3 * node))
      list.push_back(block);
  }
  list.shrink_to_fit();
}

template <typename Number>
std::unique_ptr<Operator<Number>> with_dashpots(std::unique_ptr<Operator<Number>> cells,
                                                Dashpots<Number> dashpots) {
  return std::make_unique<OperatorSum<Number>>(std::move(cells),
                                               std::make_unique<DashpotTerm<Number>>(std::move(dashpots)));
}

template std::unique_ptr<Operator<float>> with_dashpots(std::unique_ptr<Operator<float>>, Dashpots<float>);
template std::unique_ptr<Operator<double>> with_dashpots(std::unique_ptr<Operator<double>>, Dashpots<double>);
template class Dashpots<float>;
template class Dashpots<double>;

} // namespace jiban
