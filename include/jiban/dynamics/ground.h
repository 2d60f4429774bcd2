#pragma once

#include <jiban/dynamics/inelastic_soil.h>
#include <jiban/dynamics/time_stepper.h>
#include <jiban/mesh/mesh_plan.h>
#include <jiban/operators/body.h>
#include <jiban/soil/iwan.h>

namespace jiban {

enum class Sides {
  free_field, ///< The stress of the 1D column at each place, and dashpots against that column's motion.
  periodic,   ///< Opposite sides move alike.
  absorbing,  ///< Dashpots against the total motion. They drain the incoming wave too.
  free
};

enum class DampingModel { constant_q, rayleigh };

/// How the layers' small-strain damping ratios are realised.
struct Damping {
  DampingModel model = DampingModel::constant_q;

  /// In Hz. Constant Q holds the ratio between these, and Rayleigh's model exactly at both.
  std::array<double, 2> band = {0.2, 20};

  double reference_frequency = 1; ///< Where the layers' wave speeds hold under constant Q.

  /// Constant Q works with any steps, but those of this size cost no equilibrium iteration.
  double time_step = 0;
};

enum class VolumetricStrain {
  automatic, ///< Averaged in the layers whose Vp/Vs exceeds 4.
  full,
  averaged ///< See Material::averaged_volume.
};

enum class Loops {
  automatic, ///< Reduced to the damping of a layer's curve, where that has one.
  masing
};

/// Layered ground and its boundaries.
///
/// Its motion is measured in the frame of the input motion. There the half-space's traction
/// Z (v_outcrop - v) is a plain dashpot, a rigid base stands still, and Rayleigh's mass term spares the
/// input motion itself.
struct Ground {
  /// It has a layer for each of the plan's, so the half-space too where that has cells. A row of the table
  /// whose soil varies with depth gives several.
  Profile profile;
  std::shared_ptr<const MeshPlan> plan;
  Sides sides = Sides::free_field;
  bool rigid_base = false;
  Damping damping = {};
  VolumetricStrain volumetric_strain = VolumetricStrain::automatic;
  Loops loops = Loops::automatic;
  IwanResolution iwan = {};

  /// The thickness of half-space under the lowest underside, with the plan's absorbing layer. If there is
  /// any, it is the profile's last layer.
  double base_margin = 0;

  /// Its depth at a place. Empty in dry ground.
  std::function<double(double x, double y)> water_table = {};

  /// The same ground with the layers of the table, if any of those is divided.
  std::shared_ptr<const Ground> undivided = {};

  /// Those of the operator, by layer. Under constant Q they are a little stiffer than the table's.
  std::vector<Material> materials() const;

  /// The linear part: elasticity, dashpots and constraints. See Model for `spectral`.
  Model elastic_model(bool spectral = false) const;

  /// For the moduli of materials().
  SoilLaws soil_laws() const;
};

/// All forces on the ground beyond Ground::elastic_model(): yielding, constant-Q damping, the sides and the
/// absorbing layers.
class GroundParts {
public:
  /// The body must outlive the parts.
  GroundParts(const Ground &ground, const Body &body, const SoilLaws &laws, const SteppingSettings &settings);

  /// The parts must outlive the stepper.
  void add_to(TimeStepper &stepper);

  /// The largest engineering shear strain so far in each layer that has a law. All ranks call it.
  std::vector<double> peak_strains() const { return yielding->peak_strains(communicator); }

  InelasticSoil &yielding_soil() { return *yielding; }

private:
  MPI_Comm communicator;
  std::unique_ptr<InelasticSoil> yielding;
  std::unique_ptr<Part> damping, sides; ///< The first is for the layers without a law.
  std::unique_ptr<Part> absorbing;      ///< Null without such layers.
};

} // namespace jiban
