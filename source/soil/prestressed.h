#pragma once

#include <jiban/soil/iwan.h>

namespace jiban {

/// The static state of the points of a block.
struct Prestress {
  TensorBlock strain{};

  /// Each point's strength over that of its law. It stretches the backbone along both axes, so the modulus at
  /// small strains stays. Pore pressure that builds up would act here too.
  std::array<double, points_per_block> scale = unit_scales();

  static std::array<double, points_per_block> unit_scales() {
    std::array<double, points_per_block> ones;
    ones.fill(1);
    return ones;
  }
};

/// The deficit of fresh points that are loaded straight to a static state. `zeros` is such points' history.
TensorBlock static_deficit(const SoilLaw &law, const Prestress &prestress, const float *zeros);

/// The strain of a layer in an infinite slope, at which its law carries the static shear.
Prestress incline_prestress(const Layer &layer, const IwanSoil &law, double shear_modulus);

/// A law whose strains and stresses count from a static state. The body is then at rest without any load,
/// whatever its boundaries are.
class PrestressedSoil final : public SoilLaw {
public:
  PrestressedSoil(std::shared_ptr<const SoilLaw> law, const Prestress &given);

  std::size_t state_size() const override { return law->state_size(); }
  void stress_deficit(const TensorBlock &strain, const float *state, TensorBlock &deficit) const override;
  void commit(const TensorBlock &strain, float *state) const override { law->commit(total(strain), state); }
  void settle(const TensorBlock &strain, float *state, TensorBlock &deficit) const override;
  unsigned int n_variants() const override { return law->n_variants(); }
  std::shared_ptr<const SoilLaw> with_variants(const Variants &variants) const override;

private:
  using Row = std::array<float, points_per_block>;

  Prestress prestress() const;

  /// What the law sees of a strain.
  TensorBlock total(const TensorBlock &strain) const;
  void make_relative(TensorBlock &deficit) const;

  std::shared_ptr<const SoilLaw> law;
  std::array<Row, 6> static_strain{}, deficit_at_rest{};
  Row scale{};
};

} // namespace jiban
