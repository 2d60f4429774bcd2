#pragma once

#include "settings.h"

#include <jiban/base/law.h>
#include <jiban/operators/fields.h>

namespace comparison {

/// A law, and the values of the coefficient that it has stored.
struct CountedLaw {
  std::shared_ptr<const jiban::Law> law;
  std::function<double()> bytes;
  std::function<void()> forget;
};

/// -div(c flux(grad u)) = f, where f follows from the exact solution. The flux is the gradient itself, or the
/// stress of a solid whose shear modulus is one.
class Problem {
public:
  /// Throws InputError if a formula is not finite on the cube, the coefficient not positive, or the solution
  /// zero.
  Problem(const Settings &settings, Equation equation);

  unsigned int n_components() const { return solution.size(); }
  double coefficient(const dealii::Point<3> &p) const;
  dealii::Tensor<1, 3> exact(const dealii::Point<3> &p) const;
  dealii::Tensor<1, 3> load(const dealii::Point<3> &p) const;

  /// The L2 norm of the exact solution.
  double norm() const { return size; }

  /// A varying coefficient is evaluated once for each quadrature point, and then stored.
  CountedLaw make_law() const;

private:
  Formula factor;
  std::vector<Formula> solution;
  double lambda, contrast, size = 0;
};

} // namespace comparison
