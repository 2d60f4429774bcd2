#pragma once

#include <jiban/city/district.h>
#include <jiban/city/shear_building.h>
#include <jiban/dynamics/part.h>
#include <jiban/operators/space.h>

namespace jiban {

enum class Coupling {
  two_way, ///< The buildings push back on the ground, within the implicit step.
  one_way  ///< They follow the motion that the ground would have without them.
};

class Footings;

/// The buildings of a district on the ground. Each rank runs those that stand on its nodes. All ranks make
/// all calls.
class Buildings : public Part {
public:
  /// Drops those that are not on the surface of the mesh. The space must outlive the part.
  Buildings(District district, const Space &space, Coupling coupling);
  ~Buildings() override;

  /// How the elastic buildings resist a step. Without it, the equilibrium iteration would diverge under a
  /// heavy one. It is null for one-way coupling.
  Tangent *tangent() override { return stiffness.get(); }

  void start(const State &state) override;
  bool begin_step(const Step &step, Vector<double> &load) override;
  bool responds() const override { return coupling == Coupling::two_way; }
  void add_response(const Vector<double> &displacement, Vector<double> &force) override;
  void commit(const State &state) override;
  void serialize(Archive &archive) override;

  const District &district() const { return plots; }

  /// By footprint: the mean elevation of the ground under it.
  const std::vector<double> &elevations() const;

  /// Writes some numbers about a building, from its model and the total motion of its base.
  using Reader = std::function<void(const ShearBuilding &, const BaseMotion &, double *numbers)>;

  /// That many numbers for each footprint, on rank 0. They are zero where there is no building.
  std::vector<double> gather(unsigned int n_numbers, const Reader &reader) const;

  /// What the buildings have cost on the slowest rank, their share of the solver included.
  double seconds() const;

private:
  /// A local footing's motion relative to the frame, at the end of the step if it has this displacement.
  BaseMotion relative_motion(std::size_t footing, const BaseVector &displacement) const;
  BaseMotion total(BaseMotion relative) const;
  void try_step(const Vector<double> &displacement);

  District plots;
  MPI_Comm communicator;
  Coupling coupling;
  std::unique_ptr<Footings> footings;
  std::unique_ptr<Tangent> stiffness;

  /// These are by local footing.
  std::vector<ShearBuilding> models;
  std::vector<BaseMotion> bases; ///< Committed, and relative to the frame.
  std::vector<BaseVector> displacements, forces;

  Step current;
  double own_seconds = 0;
};

} // namespace jiban
