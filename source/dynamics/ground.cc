#include "dynamics/absorbing_layers.h"
#include "dynamics/ground_weight.h"
#include "dynamics/relaxation.h"
#include "soil/prestressed.h"

#include <jiban/dynamics/ground.h>
#include <jiban/soil/iwan.h>

namespace jiban {

namespace {

/// Beyond this Vp/Vs, a Poisson ratio of 0.467, the plain elements begin to lock.
constexpr double locking_ratio = 4;

Relaxation relaxation_of(const Layer &layer, const Damping &damping) {
  if (damping.model != DampingModel::constant_q || (layer.damping == 0 && layer.bulk_damping() == 0))
    return {};
  return {ConstantQ(layer.damping, damping.band, damping.reference_frequency),
          ConstantQ(layer.bulk_damping(), damping.band, damping.reference_frequency), damping.time_step};
}

Impedance impedance_of(const Layer &layer) {
  return {layer.density * layer.vp, layer.density * layer.vs};
}

Constraints constraints_of(const Ground &ground) {
  Constraints constraints;
  if (ground.rigid_base)
    constraints.fixed = {boundary::base};

  const bool periodic = ground.sides == Sides::periodic;
  const std::array<bool, 2> uniform = ground.plan->uniform;
  const std::array<double, 2> widths = ground.plan->widths;
  if (periodic || uniform[0] || uniform[1])
    constraints.tie_key = [=](const dealii::Point<3> &p) {
      std::array<double, 3> key = {p[0], p[1], p[2]};
      bool tied = false;
      for (unsigned int axis = 0; axis < 2; ++axis)
        if (uniform[axis] || (periodic && (p[axis] == 0 || p[axis] == widths[axis]))) {
          key[axis] = 0;
          tied = true;
        }
      return tied ? std::optional(key) : std::nullopt;
    };
  return constraints;
}

} // namespace

std::vector<Material> Ground::materials() const {
  return relaxations_of(*this).materials;
}

Relaxations relaxations_of(const Ground &ground) {
  const Damping &damping = ground.damping;
  const double low = 2 * M_PI * damping.band[0], high = 2 * M_PI * damping.band[1];
  Relaxations result{damping.time_step};
  for (const Layer &layer : ground.profile.layers) {
    const Relaxation &relaxation = result.by_material.emplace_back(relaxation_of(layer, damping));
    const double mu = relaxation.shear.stiffening * layer.shear_modulus(),
                 bulk = relaxation.bulk.stiffening * (layer.lame_lambda() + 2 * layer.shear_modulus() / 3);
    const double beta = damping.model == DampingModel::rayleigh ? 2 * layer.damping / (low + high) : 0;
    const bool averaged = ground.volumetric_strain == VolumetricStrain::automatic
                              ? layer.vp > locking_ratio * layer.vs || (layer.slides && layer.yields())
                              : ground.volumetric_strain == VolumetricStrain::averaged;
    result.materials.push_back({layer.density, bulk - 2 * mu / 3, mu, beta * low * high, beta, averaged});
  }
  return result;
}

Model Ground::elastic_model(const bool spectral) const {
  Model model{make_elastic_law(materials()), constraints_of(*this)};
  model.spectral = spectral;
  model.materials_within = [plan = plan](const auto &cell, const auto &points) {
    return plan->layers_within(cell, points);
  };
  model.absorbing_cells = absorbing_cells(*plan);
  std::vector<Impedance> at_sides;
  for (const Layer &layer : profile.layers)
    at_sides.push_back(sides == Sides::free_field || sides == Sides::absorbing ? impedance_of(layer)
                                                                               : Impedance{});
  model.impedance = [at_sides, at_base = impedance_of(profile.half_space)](
                        const dealii::types::boundary_id id, const dealii::types::material_id layer) {
    return id == boundary::base ? at_base : id == boundary::side ? at_sides[layer] : Impedance{};
  };
  return model;
}

SoilLaws Ground::soil_laws() const {
  const std::vector<Material> solids = materials();
  SoilLaws laws(solids.size());
  for (std::size_t l = 0; l < laws.size(); ++l)
    if (const Layer &layer = profile.layers[l]; layer.yields()) {
      const auto law = std::make_shared<IwanSoil>(solids[l].mu, layer, loops == Loops::automatic, iwan);
      laws[l] = law;
      if (layer.static_shear() > 0)
        laws[l] = std::make_shared<PrestressedSoil>(law, incline_prestress(layer, *law, solids[l].mu));
    }
  return laws;
}

std::vector<std::array<double, 2>> lattice_places(const MeshPlan &plan, const unsigned int per_axis) {
  std::vector<std::array<double, 2>> places;
  for (unsigned int j = 0; j < (plan.uniform[1] ? 1 : per_axis); ++j)
    for (unsigned int i = 0; i < (plan.uniform[0] ? 1 : per_axis); ++i)
      places.push_back({plan.uniform[0] ? 0 : plan.widths[0] * (i + 0.5) / per_axis,
                        plan.uniform[1] ? 0 : plan.widths[1] * (j + 0.5) / per_axis});
  return places;
}

Overburden overburden_at(const Ground &ground, const std::vector<MeshPlan::Row> &rows, const double x,
                         const double y) {
  Overburden overburden(ground.water_table ? ground.water_table(x, y) : HUGE_VAL);
  for (auto row = rows.rbegin(); row != rows.rend(); ++row)
    overburden.add(row->layer, ground.profile.layers[row->layer].density, row->top - row->bottom);
  return overburden;
}

} // namespace jiban
