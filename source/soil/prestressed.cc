#include "soil/prestressed.h"

#include <algorithm>

namespace jiban {

TensorBlock static_deficit(const SoilLaw &law, const Prestress &prestress, const float *const zeros) {
  TensorBlock strain, deficit;
  for (unsigned int c = 0; c < 6; ++c)
    for (unsigned int p = 0; p < points_per_block; ++p)
      strain[c][p] = prestress.strain[c][p] / prestress.scale[p];
  law.stress_deficit(strain, zeros, deficit);
  for (unsigned int c = 0; c < 6; ++c)
    for (unsigned int p = 0; p < points_per_block; ++p)
      deficit[c][p] *= prestress.scale[p];
  return deficit;
}

Prestress incline_prestress(const Layer &layer, const IwanSoil &law, const double shear_modulus) {
  const auto stress = [&](const double strain) {
    double slip = 0;
    for (unsigned int set = 0; set < law.n_variants(); ++set)
      for (const auto &[modulus, yield_strain] : law.elements(set))
        slip += modulus / shear_modulus * std::max(strain - yield_strain, 0.);
    return layer.shear_modulus() * (strain - slip / law.n_variants());
  };
  double low = 0, high = 1;
  for (int halvings = 0; halvings < 60; ++halvings)
    (stress((low + high) / 2) < layer.static_shear() ? low : high) = (low + high) / 2;
  Prestress prestress;
  for (unsigned int axis = 0; axis < 2 && low > 0; ++axis)
    prestress.strain[5 - axis].fill(low * layer.incline[axis] /
                                    std::hypot(layer.incline[0], layer.incline[1]));
  return prestress;
}

PrestressedSoil::PrestressedSoil(std::shared_ptr<const SoilLaw> law, const Prestress &given)
    : law(std::move(law)) {
  std::copy(given.scale.begin(), given.scale.end(), scale.begin());
  for (unsigned int c = 0; c < 6; ++c)
    std::copy(given.strain[c].begin(), given.strain[c].end(), static_strain[c].begin());
  const std::vector<float> zeros(this->law->state_size() * points_per_block);
  const TensorBlock deficit = static_deficit(*this->law, prestress(), zeros.data());
  for (unsigned int c = 0; c < 6; ++c)
    std::copy(deficit[c].begin(), deficit[c].end(), deficit_at_rest[c].begin());
}

Prestress PrestressedSoil::prestress() const {
  Prestress own;
  std::copy(scale.begin(), scale.end(), own.scale.begin());
  for (unsigned int c = 0; c < 6; ++c)
    std::copy(static_strain[c].begin(), static_strain[c].end(), own.strain[c].begin());
  return own;
}

TensorBlock PrestressedSoil::total(const TensorBlock &strain) const {
  std::array<double, points_per_block> inverse;
  for (unsigned int p = 0; p < points_per_block; ++p)
    inverse[p] = 1. / scale[p];
  TensorBlock result;
  for (unsigned int c = 0; c < 6; ++c)
    for (unsigned int p = 0; p < points_per_block; ++p)
      result[c][p] = (strain[c][p] + static_strain[c][p]) * inverse[p];
  return result;
}

void PrestressedSoil::make_relative(TensorBlock &deficit) const {
  for (unsigned int c = 0; c < 6; ++c)
    for (unsigned int p = 0; p < points_per_block; ++p)
      deficit[c][p] = scale[p] * deficit[c][p] - deficit_at_rest[c][p];
}

void PrestressedSoil::stress_deficit(const TensorBlock &strain, const float *state,
                                     TensorBlock &deficit) const {
  law->stress_deficit(total(strain), state, deficit);
  make_relative(deficit);
}

void PrestressedSoil::settle(const TensorBlock &strain, float *state, TensorBlock &deficit) const {
  law->settle(total(strain), state, deficit);
  make_relative(deficit);
}

std::shared_ptr<const SoilLaw> PrestressedSoil::with_variants(const Variants &variants) const {
  std::shared_ptr<const SoilLaw> own = law->with_variants(variants);
  return own ? std::make_shared<PrestressedSoil>(std::move(own), prestress()) : nullptr;
}

} // namespace jiban
