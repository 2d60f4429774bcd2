#pragma once

#include <jiban/city/district.h>
#include <jiban/city/shear_building.h>
#include <jiban/integrators/attachment.h>
#include <jiban/operators/space.h>

namespace jiban {

enum class Coupling {
  two_way, ///< The buildings push back on the ground, within the implicit step.
  one_way  ///< They follow the motion that the ground would have without them.
};

class Footings;

/// The buildings of a district on the ground. Each rank runs those that stand on its nodes. All ranks make
/// all calls.
class Buildings : public Attachment {
public:
  /// Drops those that are not on the surface of the mesh. The space must outlive the part.
  Buildings(District district, const Space &space, Coupling coupling);
  ~Buildings() override;

  /// How the elastic buildings resist a step. Without it, the equilibrium iteration would diverge under a
  /// heavy one. It is null for one-way coupling.
  Tangent *tangent() override { return responds() ? &stiffness : nullptr; }

  void start(const State &state) override;
  bool find_loads(const Step &step, Values &forces) override;
  bool responds() const override { return coupling == Coupling::two_way; }
  bool follows() const override { return !responds(); }
  void find_response(const Values &displacements, Values &forces) override;
  void accept() override;
  void add_weight(Vector<double> &load) const override;
  void serialize(Archive &archive) override;

  const District &district() const { return plots; }

  /// By footprint: the mean elevation of the ground under it.
  const std::vector<double> &elevations() const;

  /// Writes some numbers about a building, from its model and the total motion of its base.
  using Reader = std::function<void(const ShearBuilding &, const BaseMotion &, double *numbers)>;

  /// Shows the buildings that this rank reports on, with their places among the footprints.
  void for_each_own(const std::function<void(unsigned int footprint, const ShearBuilding &,
                                             const BaseMotion &)> &visit) const;

  /// That many numbers for each footprint, on rank 0. They are zero where there is no building.
  std::vector<double> gather(unsigned int n_numbers, const Reader &reader) const;

  /// What the buildings have cost on the slowest rank, their share of the solver included.
  double seconds() const;

private:
  BaseMotion total(BaseMotion relative) const;
  Triplets condensed_stiffness(const Weights &weights) const;

  District plots;
  Coupling coupling;
  std::unique_ptr<Footings> footings;
  Tangent stiffness;
  Triplets rigid_mass; ///< What moves with the bases however soft the storeys are.

  /// These are by local footing.
  std::vector<ShearBuilding> models;
  std::vector<BaseMotion> bases, trial_bases; ///< Relative to the frame.

  Step current;
  double own_seconds = 0;
};

} // namespace jiban
