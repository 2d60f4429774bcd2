#include "algorithms/step_classes.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <utility>

namespace jiban {
namespace {

double chi(const LocalPolynomial &polynomial, const double x) {
  double y = 1, before = 1;
  for (const auto &[b, c, d] : polynomial.steps)
    before = std::exchange(y, y + b * (before - y) + c * (1 - y) - d * x * y);
  return y;
}

TEST(LocalPolynomial, KeepsSlowModesAndBoundsTheOthers) {
  for (const unsigned int degree : {2, 3, 7, 24}) {
    const LocalPolynomial polynomial(degree, 3);
    const double highest = 3 * LocalPolynomial::reach(degree);
    EXPECT_GT(highest, 3 * 0.65 * degree * degree);
    EXPECT_NEAR(chi(polynomial, 0.01), 1, 0.01 / 7);
    for (double x = 2; x < highest; x += highest / 5000) {
      EXPECT_LT(x * chi(polynomial, x), 3.001) << degree << ' ' << x;
      EXPECT_GT(x * chi(polynomial, x), 0.999) << degree << ' ' << x;
    }
  }
}

TEST(StepClasses, ReachTheHighestEigenvalueAndSpareTheBulk) {
  std::mt19937 random(1);
  for (unsigned int trial = 0; trial < 20; ++trial) {
    const double bulk = std::pow(10, std::uniform_real_distribution(0.6, 3.)(random)), highest = 300 * bulk;
    const auto cost = [&](const double limit) { return limit < bulk ? 1 : 1e-3; };
    const std::vector<StepClass> classes = plan_step_classes(3.2, highest, cost);
    double products = 0, n_steps = 1;
    for (std::size_t k = 0; k < classes.size(); ++k) {
      EXPECT_GT(classes[k].limit * LocalPolynomial::reach(classes[k].degree),
                k + 1 < classes.size() ? classes[k + 1].limit : highest);
      products += n_steps * (classes[k].degree - 1) * cost(classes[k].limit);
      n_steps *= classes[k].degree;
    }
    EXPECT_LT(products, 1 + std::sqrt(bulk));
  }
  EXPECT_TRUE(plan_step_classes(3.2, 3, [](double) { return 1; }).empty());
}

} // namespace
} // namespace jiban
