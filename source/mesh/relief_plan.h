#pragma once

#include "mesh/stratigraphy.h"

namespace jiban {

/// What tetrahedra and hexahedra under uneven ground have in common.
class ReliefPlan : public MeshPlan {
public:
  ReliefPlan(const Relief &relief, const Discretization &element, Warnings &warnings);

  std::vector<Row> rows_at(double x, double y) const override;

protected:
  Stratigraphy strata;
};

std::shared_ptr<const MeshPlan> plan_draped_mesh(const Relief &relief, const Discretization &discretization,
                                                 Warnings &warnings);

} // namespace jiban
