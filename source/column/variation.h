#pragma once

#include "column/column.h"

namespace jiban {

/// A random realisation of a column, by the velocity model of Toro (1995). The Vs of each row of the layer
/// table gets a lognormal factor with the median 1, which is correlated with that of the row above. The same
/// seed and number give the same profile.
Column random_profile(Column column, double sigma, unsigned int seed, unsigned int number);

} // namespace jiban
