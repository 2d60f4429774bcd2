#pragma once

#include <jiban/base/scheme.h>
#include <jiban/city/building_types.h>

#include <array>
#include <vector>

namespace jiban {

/// Rigid motion of the base: translation east, north, up, and the tilts: the horizontal displacement (east,
/// north) per metre of height. A tilt t east lowers the ground at x by t x.
using BaseVector = std::array<double, 5>;

/// The total motion of the base.
using BaseMotion = std::array<Kinematics, 5>;

/// A building as one mass per floor, joined by storeys that yield in shear, east and north independently. It
/// is rigid vertically and in bending, has no mass at ground level, and feels no gravity.
///
/// A step is tried any number of times, and then either committed or forgotten. Only try_step() knows of
/// uncommitted tries.
class ShearBuilding {
public:
  /// `gyration` holds the second moments of the footprint about its centroid over its area: xx, yy, xy. The
  /// building starts undeformed and at rest on a base with this total acceleration.
  ShearBuilding(const BuildingDesign &design, const std::array<double, 3> &gyration,
                const BaseVector &initial_acceleration);

  /// The forces and moments, conjugate to BaseVector, that the building exerts on the ground if the step ends
  /// with this motion of the base. They are not finite if the motion is not, or if no equilibrium is found.
  BaseVector try_step(const Scheme &scheme, const BaseMotion &base_at_end);

  /// Accepts the last try_step(), which must come after the last commit(), and updates the peaks.
  void commit();

  /// Minus the derivative of try_step() by the base's displacement increment while all storeys are elastic,
  /// for Scheme::weights(). It is symmetric and positive semi-definite.
  std::array<BaseVector, 5> condensed_stiffness(const Weights &weights) const;

  const BuildingDesign &design() const { return design_; }
  double mass() const { return design_.storeys * design_.floor_mass; }

  /// The largest storey drift ratio so far, east or north, without the tilt of the base.
  double peak_drift() const { return state_[at_peak_drift]; }

  /// Where peak_drift() was: 1 for the lowest storey, and 0 before any drift.
  unsigned int worst_storey() const { return static_cast<unsigned int>(state_[at_worst_storey]); }

  /// The largest drift ratio that would remain if all storeys were unloaded now.
  double residual_drift() const;

  /// Peaks of the length of the horizontal vector: total acceleration in m/s2, and force in N.
  double peak_roof_acceleration() const { return state_[at_peak_roof_acceleration]; }
  double peak_base_shear() const { return state_[at_peak_base_shear]; }

  /// The peaks for east and then for north: of the total acceleration of each floor from the base up, and
  /// then of each storey's drift ratio. They are not part of state().
  std::vector<double> storey_peaks;

  /// Total motion east and north. Floor 0 is the base, and floor `storeys` the roof.
  std::array<double, 2> floor_displacement(unsigned int floor) const;
  std::array<double, 2> roof_acceleration() const;

  /// All that is committed, for a checkpoint.
  const std::vector<double> &state() const { return state_; }

  /// Takes over the state() of a building of the same design. Throws InputError if the size differs.
  void restore(const std::vector<double> &state);

private:
  // The state begins with these, and goes on with the floors for east and then those for north.
  static constexpr std::size_t at_peak_drift = 0, at_worst_storey = 1, at_peak_roof_acceleration = 2,
                               at_peak_base_shear = 3, at_base_displacement = 4, at_base_acceleration = 9,
                               at_floors = 14;

  // A floor has its Kinematics relative to the rigid motion of the base, and then the elastic deformations of
  // the two elements of the storey below it.
  static constexpr std::size_t at_deformations = 4, per_floor = 6;

  /// One of the parallel elastic-perfectly plastic elements that make up a storey.
  struct Element {
    double share; ///< Of the storey's stiffness.
    double reach; ///< The deformation at which it yields, in metres.
  };

  /// A floor's row of the step's tridiagonal system, per unit floor mass, with the storey below it kept on
  /// one branch of its hysteresis.
  struct Row {
    double load = 0;
    double inverse_pivot = 0;
    double multiplier = 0;          ///< The coupling to the floor above over the pivot.
    double lowest = 0, highest = 0; ///< The increments of the storey's deformation that stay on the branch.
    double increment = 0;           ///< Of the floor's relative displacement.
  };

  /// Where a row was linearised. Kept apart from the rows, which alone are read on the fast path.
  struct Branch {
    double increment = 0;
    std::array<int, 2> flow{}; ///< The direction in which each element yields, or 0.
  };

  /// What one direction keeps between tries. None of it changes a result.
  struct Direction {
    std::vector<Row> rows;
    std::vector<Branch> branches;
    std::array<double, 2> resting_inertia{}; ///< Force and moment of the floors at zero increment.
    bool factorised = false, loaded = false;
  };

  std::size_t at_floor(unsigned int direction, unsigned int index) const {
    return at_floors + per_floor * (direction * design_.storeys + index);
  }
  Kinematics motion(unsigned int direction, unsigned int index) const {
    const double *values = &state_[at_floor(direction, index)];
    return {values[0], values[1], values[2], values[3]};
  }
  double deformation(unsigned int direction, unsigned int index, unsigned int element) const {
    return state_[at_floor(direction, index) + at_deformations + element];
  }

  double diagonal(const Weights &weights) const { return weights.mass + alpha_ * weights.damping; }
  double coupling(const Weights &weights, unsigned int index, const Branch &branch) const;
  void factorise(const Weights &weights, Direction &direction) const;
  void set_loads(unsigned int direction, const Scheme &scheme);
  bool solve(std::vector<Row> &rows, double acceleration, double tilt) const;
  void search_line(unsigned int direction, const Weights &weights);
  void choose_branches(unsigned int direction);
  std::array<double, 2> equilibrate(unsigned int direction, const Scheme &scheme, double acceleration,
                                    double tilt);

  BuildingDesign design_;
  std::array<double, 3> gyration_;
  double storey_height_;
  double alpha_, beta_;           ///< Rayleigh damping of the relative motion.
  std::vector<double> stiffness_; ///< Per unit floor mass, from the lowest storey.
  std::array<Element, 2> elements_{};
  std::vector<double> state_;

  std::array<Direction, 2> directions_;
  Scheme scheme_; ///< This and the next three are of the last try.
  BaseVector base_displacement_{}, base_acceleration_{}, force_{};
};

} // namespace jiban
