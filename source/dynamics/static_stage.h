#pragma once

#include "dynamics/geostatic_stress.h"
#include "soil/prestressed.h"

#include <deal.II/base/aligned_vector.h>

namespace jiban {

/// The ground under its own weight and that of what stands on it, before the shaking. All ranks make all
/// calls.
///
/// It starts from the geostatic stresses, and solves for what they leave out of balance. The soil is drained,
/// and follows its backbone. Its strength is c + p tan(phi), where p is the geostatic vertical effective
/// stress plus the mean stress that the solution adds.
class StaticStage {
public:
  struct Options {
    bool has_slope; ///< Otherwise each layer's strength on level ground holds where nothing loads it.
    std::vector<bool> is_structure; ///< By layer. Those start without stress.
    SoilLaws laws;                  ///< Those of the shaking.
  };

  /// `points` are those of the body's yielding soil. All but the options must outlive it.
  StaticStage(const Ground &ground, dealii::Triangulation<3> &mesh, const Body &body,
              const MaterialPoints &points, Options given);

  /// Finds the equilibrium under the weights of the ground and of some parts. If there is none, it sets
  /// `collapse`.
  void solve(const std::vector<const Part *> &parts, bool finds_safety);

  /// It holds all that solve() finds.
  void serialize(Archive &archive);

  /// By block of the points.
  dealii::AlignedVector<Prestress> prestresses() const;

  /// The static state of a point with a strain of `displacement`, in the first place of a block, and its
  /// total stress.
  std::pair<Prestress, std::array<double, 6>> state_at(unsigned int layer, const dealii::Point<3> &position,
                                                       const double *strain) const;

  Vector<double> displacement; ///< After a collapse, its mechanism.
  std::optional<double> factor_of_safety;
  std::optional<dealii::Point<3>> collapse; ///< Where the sliding ground moves most.
  unsigned int iterations = 0;
  double seconds = 0;

private:
  using Scales = std::array<double, points_per_block>;

  Vector<double> unbalanced_weight() const;
  double resting_stress(unsigned int layer, const dealii::Point<3> &position) const;

  /// The strength of a layer's soil under an effective stress that a strain has changed, over that of its
  /// law.
  double scale_of(unsigned int layer, double resting_stress, double volume_strain) const;
  Prestress prestress_of(std::size_t block, const TensorBlock &strain, double load_factor) const;
  dealii::Point<3> fastest_place(const Vector<double> &motion) const;

  const Ground &ground;
  dealii::Triangulation<3> &mesh;
  const Body &body;
  const MaterialPoints &points;
  Options options;
  GeostaticStress geostatic;
  std::vector<Material> materials;
  SoilLaws laws;
  std::vector<float> zeros;             ///< The history of fresh points.
  std::vector<Scales> resting_stresses; ///< By block.
};

} // namespace jiban
