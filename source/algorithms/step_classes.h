#pragma once

#include <functional>
#include <vector>

namespace jiban {

/// The leapfrog-Chebyshev polynomial of Carle, Hochbruck and Sturm (2020), which stands for `degree` steps of
/// central differences within a longer one. For an acceleration g and a matrix B = W K, from y = g,
///
///     y_next = y + b (y_before - y) + c (g - y) - d B y
///
/// ends in chi(B) g, with chi(0) = 1. Whatever eigenvalue x of B is too high for the long step becomes x
/// chi(x), between a third of the limit and the limit. That keeps the steps away from resonance (Grote,
/// Michel and Sauter 2021).
struct LocalPolynomial {
  struct Step {
    float b, c, d;
  };

  LocalPolynomial(unsigned int degree, double limit);

  /// The highest eigenvalue that a degree can take, over the limit: about 2/3 of the degree's square.
  static double reach(unsigned int degree);

  std::vector<Step> steps; ///< One fewer than the degree.
};

/// Cells whose eigenvalues exceed the limit take `degree` steps in each of the class before.
struct StepClass {
  double limit;
  unsigned int degree;
};

/// The classes of least cost from `limit` up to the eigenvalue `highest`, where `cost(limit)` is that of a
/// product on the cells above a limit.
std::vector<StepClass> plan_step_classes(double limit, double highest,
                                         const std::function<double(double)> &cost);

} // namespace jiban
