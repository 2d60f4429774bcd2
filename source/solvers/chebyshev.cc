#include "solvers/chebyshev.h"

#include "solvers/jacobi_cg.h"

namespace jiban {

Chebyshev::Chebyshev(const Operator<float> &matrix, const double reduction)
    : matrix(matrix), jacobi(matrix), wanted_reduction(reduction), residual(matrix.partitioner()),
      step(residual) {}

void Chebyshev::set_weights(const Weights &weights) {
  current_weights = weights;
  jacobi.set_weights(weights);
  choose_polynomial();
}

void Chebyshev::leave_out(const std::vector<unsigned int> &nodes) {
  jacobi.leave_out(nodes);
  choose_polynomial();
}

void Chebyshev::choose_polynomial() {
  const std::vector<float> noise =
      random_entries(residual.locally_owned_size(), matrix.partitioner()->local_range().first);
  std::copy(noise.begin(), noise.end(), residual.begin());
  JacobiLoops<float> loops;
  loops.pose({&matrix, current_weights, &jacobi, nullptr}, step, residual);
  // A smoother needs only the highest eigenvalue, which Lanczos' method finds first.
  polynomial = {wanted_reduction == ChebyshevPolynomial::smoothing ? estimate_spectrum(loops, 20)
                                                                   : estimate_spectrum(loops),
                wanted_reduction};
}

unsigned int Chebyshev::solve(Vector<float> &x, const Vector<float> &b, double) {
  for (std::size_t k = 0; k < polynomial.steps().size(); ++k) {
    if (k > 0)
      matrix.add_product(-current_weights, residual, step);
    const float keep = polynomial.steps()[k].keep, gain = polynomial.steps()[k].gain;
    for_each_piece(x, [&](const std::size_t begin, const std::size_t end) {
      alignas(64) float z[entries_per_piece];
      const float *load = b.begin() + begin;
      float *r = residual.begin() + begin, *d = step.begin() + begin, *sum = x.begin() + begin;
      jacobi.apply(begin, end, k == 0 ? load : r, z);
      if (k == 0)
        for_entries(0, end - begin, [=, &z](const std::size_t i) {
          r[i] = load[i];
          sum[i] = d[i] = gain * z[i];
        });
      else
        for_entries(0, end - begin,
                    [=, &z](const std::size_t i) { sum[i] += d[i] = keep * d[i] + gain * z[i]; });
    });
  }
  return 1;
}

std::string Chebyshev::description() const {
  return "Chebyshev of degree " + std::to_string(polynomial.steps().size());
}

} // namespace jiban
