#include "dynamics/geostatic_stress.h"

#include "dynamics/ground_weight.h"
#include "soil/built_in_curves.h"

namespace jiban {

GeostaticStress::GeostaticStress(const Ground &ground)
    : whole(ground.undivided ? *ground.undivided : ground) {
  for (const auto &[x, y] : lattice_places(*whole.plan, 16))
    if (std::vector<MeshPlan::Row> rows = whole.plan->rows_at(x, y);
        !rows.empty() && (lowest_rows.empty() || rows.back().top < lowest_rows.back().top - 1e-6)) {
      lowest_column = overburden_at(whole, rows, x, y);
      lowest_rows = std::move(rows);
    }
}

GeostaticStress::AtPoint GeostaticStress::operator()(const dealii::Point<3> &point) const {
  const std::vector<MeshPlan::Row> rows = whole.plan->rows_at(point[0], point[1]);
  if (rows.empty() || lowest_rows.empty())
    return {};
  const Overburden column = overburden_at(whole, rows, point[0], point[1]);
  const auto [east, north] = whole.profile.layers[0].incline;
  const double depth = rows.back().top - point[2], weight = column.total_stress(depth),
               normal_share = std::sqrt(1 - east * east - north * north), total = normal_share * weight;

  const MeshPlan::Row &level =
      *std::partition_point(lowest_rows.begin(), lowest_rows.end() - 1,
                            [&](const MeshPlan::Row &row) { return row.top < point[2]; });
  const double relief = (1 - whole.profile.layers[level.layer].k0.value_or(usual_k0)) * normal_share *
                        lowest_column.effective_stress(lowest_rows.back().top - point[2]);
  return {total,
          normal_share * column.effective_stress(depth),
          {relief - total, relief - total, -total, 0, north * weight, east * weight}};
}

} // namespace jiban
