#include "study/cost.h"

#include "study/duration.h"
#include "study/memory.h"

#include <jiban/base/machine.h>

namespace jiban {

namespace {

// In products, fitted to the examples and LOH.1; see doc/explicit.md.
constexpr double of_explicit_step = 4, of_damping = 4, of_yielding = 6, of_absorbing = 12, of_set_up = 1500;
constexpr double of_implicit_step = 20, of_equilibrium = 40, of_solver_for_local_step = 5,
                 most_of_solver = 250;

/// For one unknown, with AVX-512.
constexpr double seconds_per_product = 4e-9;

/// For a cell of the 1D solver in a step of the output.
constexpr double seconds_per_column_cell = 1e-7;

} // namespace

double products_per_step(const Site &site, const double n_explicit, const unsigned int layer,
                         const double thickness) {
  const Layer &soil = site.ground.profile.layers[layer];
  const double p = site.ground.plan->discretization.degree;
  const bool tetrahedra = site.ground.plan->discretization.element == Element::tetrahedron;
  const double points = tetrahedra ? 1 : std::pow(1 + 1 / p, 3) / 3;
  const bool relaxes = soil.damping > 0 && site.ground.damping.model == DampingModel::constant_q;
  // Local steps and the solver's iterations follow the P waves' way through the cell.
  const double local = (tetrahedra ? 5 * p : p * (p + 1)) * soil.vp * site.time_step / thickness;
  if (n_explicit == 0)
    return of_implicit_step + (soil.yields() ? of_equilibrium : 0) +
           std::min(of_solver_for_local_step * local, most_of_solver);
  return n_explicit *
             (of_explicit_step + points * ((relaxes ? of_damping : 0) + (soil.yields() ? of_yielding : 0) +
                                           of_absorbing * site.ground.plan->absorbing_share(layer))) +
         local;
}

double work_per_step(const Site &site, const double n_explicit) {
  const MeshPlan &plan = *site.ground.plan;
  double sum = 0;
  for (unsigned int l = 0; l < site.ground.profile.layers.size(); ++l)
    if (const MeshPlan::LayerCells &cells = plan.layers[l]; cells.count > 0)
      sum += cells.count * products_per_step(site, n_explicit, l,
                                             cells.thinness > 0 ? cells.count / cells.thinness
                                                                : plan.typical_extent(cells));
  return sum / plan.n_cells() * estimate_unknowns(site.ground);
}

double count_explicit_steps(const Site &site) {
  return site.integrator == Integrator::explicit_steps ? site.time_step / site.stepping.longest_explicit_step
                                                       : 0;
}

CellCost cell_cost(const Site &site) {
  if (site.integrator == Integrator::implicit_steps)
    return {};
  return [&site](const unsigned int layer, const double thickness) {
    return products_per_step(site, count_explicit_steps(site), layer, thickness);
  };
}

double estimate_seconds(const Site &site, const unsigned int n_ranks) {
  if (site.has_column_solver)
    return 1 + count_likely_steps(site) * site.ground.plan->n_cells() * seconds_per_column_cell;
  const bool uses_threads = site.integrator == Integrator::explicit_steps ||
                            site.ground.plan->discretization.element == Element::tetrahedron;
  // The waves of a source leave the model sooner than a resonance dies away.
  const double least = site.excitation.least_steps,
               run_out = (count_likely_steps(site) - least) / (site.excitation.motion_kind ? 1 : 3);
  const double work = (site.excitation.lead_steps + least + run_out) *
                          work_per_step(site, count_explicit_steps(site)) /
                          (uses_threads ? thread_count() : 1) +
                      of_set_up * estimate_unknowns(site.ground);
  return 1 + work * seconds_per_product * std::sqrt(16. / simd_lanes()) / n_ranks;
}

std::string duration_text(const double seconds) {
  const long whole = std::lround(seconds);
  if (whole < 120)
    return concat(whole, " s");
  return whole < 7200 ? concat((whole + 30) / 60, " min")
                      : concat(whole / 3600, " h ", whole / 60 % 60, " min");
}

} // namespace jiban
