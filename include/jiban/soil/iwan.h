#pragma once

#include <jiban/soil/profile.h>
#include <jiban/soil/soil_law.h>

#include <functional>
#include <vector>

namespace jiban {

/// The secant modulus G/G0 of a backbone, as a function of the engineering shear strain.
using ModulusCurve = std::function<double(double strain)>;

ModulusCurve modulus_curve(const RambergOsgood &backbone);

/// The curve of a layer of any kind, with its strength, and 1 for an elastic one. A table is interpolated
/// smoothly in log strain and continued by hyperbolas at both ends. Where its stress would fall, the stress
/// stays level.
ModulusCurve modulus_curve(const Layer &layer);

/// A damping ratio as a function of the strain amplitude.
using DampingCurve = std::function<double(double strain)>;

/// The total damping in a layer's curve: linear in log strain between the rows, and level beyond them. Empty
/// if the layer has none.
DampingCurve damping_curve(const Layer &layer);

/// The part of that which is beyond the small-strain damping.
DampingCurve loop_damping(const Layer &layer);

/// The damping ratio of Masing's loop on a backbone, at a strain amplitude.
double masing_damping(const ModulusCurve &curve, double strain);

/// The secant modulus G/G0 and the damping ratio of a loop, at a strain amplitude.
struct CyclicResponse {
  double strain, modulus_ratio, damping;
};

/// What a law achieves when one fresh point is loaded and then driven through a closed loop in simple shear.
CyclicResponse cycle(const SoilLaw &law, double shear_modulus, double strain);

/// The same for many amplitudes, with a point for each.
std::vector<CyclicResponse> cycle(const SoilLaw &law, double shear_modulus,
                                  const std::vector<double> &strains);

/// How finely Iwan's model follows a backbone.
struct IwanResolution {
  unsigned int n_elements = 16; ///< At each point; an even number.

  /// An element that starts to slip sends a steep front through the ground. So the points of a cell get
  /// different sets of elements, whose yield strains interleave. This is 1, 2 or 4.
  unsigned int n_sets = 4;
};

/// Any backbone in 3D, as von Mises elements in parallel (Iwan's model), with an elastic bulk modulus.
/// Beyond a strain of 10 % the stress goes on along the backbone's tangent, up to the strength if there is
/// one.
///
/// The elements alone give Masing's loops. Reduced loops (Phillips and Hashash 2009) have the deviatoric
/// stress
///
///     F(g) * (that of the elements) + (1 - F(g)) * (the secant modulus at g) * strain,
///
/// where g is the largest shear strain so far, and F is the wanted damping over Masing's, from 0 to 1.
class IwanSoil final : public SoilLaw {
public:
  /// Without a damping curve, the loops are Masing's. The strength is in units of the shear modulus.
  IwanSoil(double shear_modulus, const ModulusCurve &curve, const DampingCurve &loop_damping = {},
           const IwanResolution &resolution = {}, std::optional<double> strength = {});

  /// That of a layer, whose stresses are all scaled to the given modulus.
  IwanSoil(double shear_modulus, const Layer &layer, bool reduces_loops, const IwanResolution &resolution);

  std::size_t state_size() const override;
  void stress_deficit(const TensorBlock &strain, const float *state, TensorBlock &deficit) const override;
  void commit(const TensorBlock &strain, float *state) const override;
  void settle(const TensorBlock &strain, float *state, TensorBlock &deficit) const override;

  /// The sets of elements. This object itself gives each point the mean of them all.
  unsigned int n_variants() const override { return fit->sets.size(); }
  std::shared_ptr<const SoilLaw> with_variants(const Variants &variants) const override;

  /// A spring that slips at an engineering shear strain.
  struct Element {
    double modulus;
    double yield_strain;
  };

  /// Those of a quadrature point of a cell, by ascending yield strain.
  const std::vector<Element> &elements(const unsigned int point = 0) const {
    return fit->sets[point % fit->sets.size()];
  }

  /// F as a straight line in a range of g.
  struct Reduction {
    double factor, slope;
  };

  /// Empty for Masing's loops.
  const std::vector<Reduction> &reductions() const { return fit->reductions; }

private:
  struct Fit {
    std::vector<std::vector<Element>> sets;
    std::vector<Reduction> reductions;
  };
  struct Lanes;

  std::shared_ptr<const Fit> fit;
  std::shared_ptr<const Lanes> lanes;
};

} // namespace jiban
