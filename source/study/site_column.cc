#include "study/site_column.h"

namespace jiban {

/// Mechanisms cost little in 1D. With the usual 3 %, waves near a resonance are 0.1 % too fast, and a column
/// on a rigid base rings long enough for that to show.
constexpr double column_damping_tolerance = 0.008;

Column column_under(const Site &site, const double x, const double y) {
  const Ground &ground = site.ground;
  Column column{{},
                {},
                ground.profile.half_space,
                ground.rigid_base,
                ground.loops == Loops::automatic,
                ground.iwan.n_elements * ground.iwan.n_sets,
                site.lowest_frequency,
                site.highest_frequency};
  const auto model = [&](const double ratio) {
    return ConstantQ(ratio, ground.damping.band, ground.damping.reference_frequency,
                     column_damping_tolerance);
  };
  for (const Layer &layer : ground.profile.layers)
    column.soils.push_back({layer, model(layer.damping), model(layer.bulk_damping())});
  const std::vector<MeshPlan::Row> rows = ground.plan->rows_at(x, y);
  for (auto row = rows.rbegin(); row != rows.rend(); ++row)
    if (ground.base_margin == 0 || ground.profile.layers[row->layer].row != ground.profile.layers.back().row)
      column.cells.push_back({row->layer, rows.back().top - row->top, rows.back().top - row->bottom});
  return column;
}

} // namespace jiban
