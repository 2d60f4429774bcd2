#pragma once

#include <jiban/study/site.h>

namespace jiban {

/// The work of a cell's unknowns in one step of the output, in products with the elastic operator in single
/// precision. That step consists of `n_explicit` explicit ones, or is implicit if this is zero.
double products_per_step(const Site &site, double n_explicit, unsigned int layer, double thickness);

/// The same for all cells, times their unknowns.
double work_per_step(const Site &site, double n_explicit);

/// Of the site's own integrator.
double count_explicit_steps(const Site &site);

/// For the partition of the site's mesh.
CellCost cell_cost(const Site &site);

/// A rough guess at the wall time of a run.
double estimate_seconds(const Site &site, unsigned int n_ranks);

/// Such as "3 min".
std::string duration_text(double seconds);

} // namespace jiban
