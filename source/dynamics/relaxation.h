#pragma once

#include "kernels/mechanism.h"
#include "soil/constant_q.h"

#include <jiban/dynamics/inelastic_soil.h>

#include <vector>

namespace jiban {

/// Constant-Q damping of one material, discretised in time by the trapezoidal rule.
///
/// The stress is that of the operator's moduli and of the soil law, less a memory of its past. That memory is
/// known a step ahead, so damping costs no iteration. As it is the true stress that relaxes, and not the
/// elastic one, softened soil keeps its damping ratio.
class Relaxation {
public:
  /// No damping.
  Relaxation() = default;

  /// The deviatoric and the mean stress each follow their model. Both must be for the same band.
  Relaxation(const ConstantQ &shear, const ConstantQ &bulk, double time_step);

  /// The moduli with which the material answers within a step, over those at the reference frequency.
  double shear_stiffening() const { return shear_factor; }
  double bulk_stiffening() const { return bulk_factor; }

  using Mechanism = kernels::Mechanism;
  const std::vector<Mechanism> &mechanisms() const { return list; }

  /// How many numbers each point remembers, in the manner of a SoilLaw.
  std::size_t state_size() const { return 6 * list.size(); }

  /// Takes the stress at the end of a step, before relaxation, and replaces it by the memory to subtract at
  /// the end of the next.
  void advance(TensorBlock &stress, float *state) const;

private:
  double shear_factor = 1, bulk_factor = 1;
  std::vector<Mechanism> list;
};

/// Turns the stress deficit of a soil law into the stress, by Hooke's law for the strain.
void subtract_from_elastic(const Material &solid, const TensorBlock &strain, TensorBlock &deficit);

/// The constant-Q damping of all materials. Without entries, there is none.
struct Relaxations {
  double time_step = 0;
  std::vector<Material> materials = {}; ///< Those of the operator.
  std::vector<Relaxation> by_material = {};

  bool acts_in(const unsigned int material) const {
    return material < by_material.size() && by_material[material].state_size() > 0;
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
