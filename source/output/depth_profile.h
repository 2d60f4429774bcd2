#pragma once

#include "soil/overburden.h"

#include <cmath>

namespace jiban {

/// The peaks in a row of cells under a receiver. What is unknown is not a number.
struct ProfileRow {
  double top, bottom; ///< Depths.
  const Layer *soil;
  double strain, strain_1d, stress, acceleration;

  double depth() const { return (top + bottom) / 2; }

  /// Seed and Idriss' cyclic stress ratio: 0.65 times the peak stress, over the vertical effective one.
  double csr(const Overburden &overburden) const {
    return 0.65 * stress / overburden.effective_stress(depth());
  }
};

/// The stress on a soil's backbone.
double backbone_stress(const Layer &soil, double strain);

/// `peak_strain/NAME.csv`, for rows from the surface down.
void write_profile(std::ostream &out, const std::vector<ProfileRow> &rows, const Overburden &overburden);

} // namespace jiban
