#include "dynamics/absorbing_layers.h"
#include "dynamics/nodal_relaxation.h"
#include "dynamics/part_names.h"
#include "dynamics/relaxation.h"
#include "dynamics/side_loads.h"

namespace jiban {

namespace {

/// Only those of the materials that have a law, or only those of the others.
Relaxations select(Relaxations all, const SoilLaws &laws, const bool with_law) {
  for (std::size_t l = 0; l < laws.size(); ++l)
    if ((laws[l] != nullptr) != with_law)
      all.by_material[l] = {};
  return all;
}

/// Elastic layers have points of their own, which the equilibrium iteration need not visit.
std::unique_ptr<Part> make_damping(const Body &body, const Relaxations &relaxations) {
  std::vector<bool> damped;
  for (unsigned int l = 0; l < relaxations.materials.size(); ++l)
    damped.push_back(relaxations.acts_in(l));
  if (std::count(damped.begin(), damped.end(), true) == 0)
    return std::make_unique<Part>();
  if (body.space().discretization().element == Element::discontinuous_hexahedron)
    return make_nodal_relaxation(body, relaxations);
  return relaxations.make_soil(body.make_material_points(damped), SoilLaws(damped.size()));
}

} // namespace

GroundParts::GroundParts(const Ground &ground, const Body &body, const SoilLaws &laws,
                         const SteppingSettings &settings)
    : communicator(body.space().communicator()),
      yielding(select(relaxations_of(ground), laws, true)
                   .make_soil(body.make_material_points(yielding_materials(laws)), laws)),
      damping(make_damping(body, select(relaxations_of(ground), laws, false))),
      sides(make_side_loads(ground, body.space(), laws, settings)),
      absorbing(body.equation().absorbing_cells
                    ? std::make_unique<AbsorbingLayers>(ground, body, laws, settings)
                    : nullptr) {}

void GroundParts::add_to(TimeStepper &stepper) {
  stepper.add(*yielding, yielding_part);
  stepper.add(*damping, elastic_part);
  stepper.add(*sides, sides_part);
  if (absorbing)
    stepper.add(*absorbing, absorbing_part);
}

} // namespace jiban
