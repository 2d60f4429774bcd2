#pragma once

#include "soil/relaxation.h"

#include <jiban/dynamics/archive.h>
#include <jiban/dynamics/inelastic_soil.h>

namespace jiban {

/// The constant-Q damping of all materials. Without entries, there is none.
struct Relaxations {
  double usual_step = 0;                ///< Steps of this size have no shortfall.
  std::vector<Material> materials = {}; ///< Those of the operator.
  std::vector<Relaxation> by_material = {};

  /// Whether the soil also gives the stress of plain elastic materials in explicit steps.
  bool covers_all = false;

  bool falls_short(const double step) const { return has_shortfall(step, usual_step); }

  /// Stores the step for which the memories are. Format 1 has them for the usual one.
  void serialize_step(Archive &archive, double &step) const {
    if (archive.has("step of memories"))
      archive.values("step of memories", step);
    else
      step = usual_step;
  }

  bool acts_in(const unsigned int material) const {
    return material < by_material.size() && by_material[material].state_size() > 0;
  }

  /// As Part::stiffening().
  double stiffening() const {
    double largest = 1;
    for (const Relaxation &relaxation : by_material)
      largest = std::max({largest, relaxation.shear.instant, relaxation.bulk.instant});
    return largest;
  }

  /// Soil with this damping.
  std::unique_ptr<InelasticSoil> make_soil(std::shared_ptr<const MaterialPoints> points,
                                           SoilLaws laws) const {
    return std::unique_ptr<InelasticSoil>(new InelasticSoil(std::move(points), std::move(laws), *this));
  }
};

struct Ground;

Relaxations relaxations_of(const Ground &ground);

} // namespace jiban
