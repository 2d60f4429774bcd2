#include "city/base_tangent.h"

#include <numeric>

namespace jiban {

namespace {

using BaseMatrix = std::array<BaseVector, 5>;

BaseVector times(const BaseMatrix &matrix, const double factor, const BaseVector &motion) {
  BaseVector result{};
  for (unsigned int k = 0; k < 25; ++k)
    result[k / 5] += factor * matrix[k / 5][k % 5] * motion[k % 5];
  return result;
}

class BaseTangent : public Tangent {
public:
  BaseTangent(const Footings &footings, const std::vector<ShearBuilding> &models, double &seconds)
      : footings(footings), models(models), seconds(seconds) {}

  void set_weights(const Weights &weights) override {
    matrices.clear();
    for (const ShearBuilding &model : models)
      matrices.push_back(model.condensed_stiffness(weights));
  }

  void add_product(const double factor, Vector<double> &dst, const Vector<double> &src) const override {
    multiply(factor, dst, src);
  }

  void add_product(const double factor, Vector<float> &dst, const Vector<float> &src) const override {
    multiply(factor, dst, src);
  }

  void for_each_diagonal_block(
      const std::function<void(unsigned int, const std::array<double, 9> &)> &visit) const override {
    for (std::size_t f = 0; f < matrices.size(); ++f)
      for (const auto &[node, mean, tilt] : footings.local()[f].terms) {
        const std::array<BaseVector, 3> shapes = {
            {{mean, 0, 0, 0, 0}, {0, mean, 0, 0, 0}, {0, 0, mean, tilt[0], tilt[1]}}};
        std::array<double, 9> block;
        for (unsigned int k = 0; k < 9; ++k) {
          const BaseVector force = times(matrices[f], 1, shapes[k % 3]);
          block[k] = std::inner_product(force.begin(), force.end(), shapes[k / 3].begin(), 0.);
        }
        visit(node, block);
      }
  }

private:
  template <typename Number>
  void multiply(const double factor, Vector<Number> &dst, const Vector<Number> &src) const {
    const double start = MPI_Wtime();
    footings.fit(src, values);
    for (std::size_t f = 0; f < values.size(); ++f)
      values[f] = times(matrices[f], factor, values[f]);
    footings.spread(values, dst);
    seconds += MPI_Wtime() - start;
  }

  const Footings &footings;
  const std::vector<ShearBuilding> &models;
  double &seconds;
  std::vector<BaseMatrix> matrices;
  mutable std::vector<BaseVector> values;
};

} // namespace

std::unique_ptr<Tangent> make_base_tangent(const Footings &footings, const std::vector<ShearBuilding> &models,
                                           double &seconds) {
  return std::make_unique<BaseTangent>(footings, models, seconds);
}

} // namespace jiban
