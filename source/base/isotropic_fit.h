#pragma once

#include <jiban/base/material.h>

namespace jiban {

/// The moduli of the isotropic material that is nearest to a linear flux of n components. `modulus(a, b)` is
/// the change of the flux a with the gradient b, each counted as 3 component + axis.
template <typename Modulus>
Material fit_isotropic(const unsigned int n, const Modulus &modulus) {
  if (n == 1)
    return {0, 0, (modulus(0, 0) + modulus(1, 1) + modulus(2, 2)) / 3};
  // The two invariants are 9 lambda + 6 mu and 3 lambda + 12 mu.
  double of_volume = 0, of_strains = 0;
  for (unsigned int i = 0; i < 3; ++i)
    for (unsigned int k = 0; k < 3; ++k) {
      of_volume += modulus(4 * i, 4 * k);
      of_strains += (modulus(3 * i + k, 3 * i + k) + modulus(3 * i + k, 3 * k + i)) / 2;
    }
  const double mu = (3 * of_strains - of_volume) / 30;
  return {0, (of_volume - 6 * mu) / 9, mu};
}

} // namespace jiban
