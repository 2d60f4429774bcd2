#pragma once

#include "algorithms/conjugate_gradient.h"

#include <vector>

namespace jiban {

/// One iteration of CG: the step along the direction, and the factor on the previous direction.
struct CgStep {
  double alpha, beta;
};

/// The extreme eigenvalues of a preconditioned operator.
struct Spectrum {
  double lowest = 1, highest = 1;
};

/// Those of Lanczos' tridiagonal matrix for the steps of a CG solve (Saad 2003, section 6.7.3). They lie
/// within the true ones, and approach them.
Spectrum lanczos_spectrum(const std::vector<CgStep> &steps);

/// A right-hand side for estimate_spectrum().
std::vector<float> random_entries(std::size_t n, std::size_t seed);

/// From a CG solve whose right-hand side is random. The loops are those of CgIteration.
template <typename Loops>
Spectrum estimate_spectrum(Loops &loops, const std::size_t most_steps = 60) {
  CgIteration<Loops> cg(loops, 0);
  std::vector<CgStep> steps;
  for (double first_rho = 0; steps.size() < most_steps && cg.find_direction();) {
    first_rho = steps.empty() ? cg.rho : first_rho;
    loops.multiply();
    // Beyond five digits, single precision gives only noise.
    if (!(cg.rho > 1e-10 * first_rho) || !cg.find_step())
      break;
    steps.push_back({cg.alpha, cg.beta});
  }
  return lanczos_spectrum(steps);
}

} // namespace jiban
