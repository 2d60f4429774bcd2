#pragma once

#include "column/column.h"

namespace jiban {

struct Deconvolution {
  Samples base;
  double
      misfit; ///< The root mean square by which the surface then misses the record, over that of the record.
};

/// The motion of the base under which the column's surface follows a record. It is found with equivalent
/// linear soil. For a nonlinear run, it is then corrected by what such runs leave, for as long as that helps.
Deconvolution deconvolve(const Column &column, const Samples &surface, double step, double strain_ratio,
                         bool is_nonlinear);

} // namespace jiban
