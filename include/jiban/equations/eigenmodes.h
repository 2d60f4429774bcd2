#pragma once

#include <jiban/equations/problem.h>

namespace jiban {

struct Eigenmode {
  double eigenvalue;    ///< The square of an angular frequency, or a rate of decay.
  Vector<double> shape; ///< Its product with its mass term is one.
};

/// The lowest solutions of K' x = eigenvalue M x in ascending order, with the Jacobian K' at u, by ARPACK's
/// Lanczos method on the inverse. K' must be symmetric, and M linear. The `shift` must lie below all
/// eigenvalues, so a body that is not fixed needs a negative one. All ranks call it. Throws InputError and
/// RunError.
std::vector<Eigenmode> lowest_modes(Problem &problem, const Vector<double> &u, unsigned int count,
                                    double shift = 0);

} // namespace jiban
