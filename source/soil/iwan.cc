#include "soil/iwan_fit.h"
#include "soil/iwan_point.h"

#include <cmath>

namespace jiban {

namespace {

using BlockLaw = IwanPoints<points_per_block, points_per_block>;
using BlockRows = std::vector<IwanRow<points_per_block>>;

BlockRows mean_of_sets(const IwanSoil &soil) {
  std::vector<IwanSoil::Element> all;
  for (unsigned int set = 0; set < soil.n_variants(); ++set)
    for (const auto &[modulus, yield_strain] : soil.elements(set))
      all.push_back({modulus / soil.n_variants(), yield_strain});
  std::sort(all.begin(), all.end(),
            [](const auto &a, const auto &b) { return a.yield_strain < b.yield_strain; });
  return iwan_rows<points_per_block>(
      all.size(), [&](std::size_t) -> const auto & { return all; });
}

} // namespace

double peak_shear_strain(const TensorBlock &strain) {
  return BlockLaw::peak_strain(strain);
}

/// The elements of a block's points.
struct IwanSoil::Lanes {
  Lanes(const IwanSoil &soil, BlockRows elements)
      : rows(std::move(elements)), short_rows(rows.size()),
        law(rows.data(), rows.size(), soil.reductions().empty() ? nullptr : soil.reductions().data()),
        short_law(short_rows.data(), rows.size(),
                  soil.reductions().empty() ? nullptr : soil.reductions().data()) {
    for (std::size_t j = 0; j < rows.size(); ++j) {
      std::copy(rows[j].modulus.begin(), rows[j].modulus.end(), short_rows[j].modulus.begin());
      std::copy(rows[j].yield_strain.begin(), rows[j].yield_strain.end(), short_rows[j].yield_strain.begin());
    }
  }

  BlockRows rows;
  std::vector<IwanRow<points_per_block, float>> short_rows;
  BlockLaw law;
  IwanPoints<points_per_block, points_per_block, float> short_law;
};

IwanSoil::IwanSoil(const double shear_modulus, const ModulusCurve &curve, const DampingCurve &loop_damping,
                   const IwanResolution &resolution, const std::optional<double> strength) {
  Fit own{fit_iwan_elements(curve, resolution, strength), {}};
  for (std::vector<Element> &set : own.sets)
    for (Element &element : set)
      element.modulus *= shear_modulus;
  if (loop_damping)
    own.reductions = fit_reductions(curve, loop_damping);
  fit = std::make_shared<Fit>(std::move(own));
  lanes = std::make_shared<Lanes>(*this, mean_of_sets(*this));
}

IwanSoil::IwanSoil(const double shear_modulus, const Layer &layer, const bool reduces_loops,
                   const IwanResolution &resolution)
    : IwanSoil(shear_modulus, modulus_curve(layer), reduces_loops ? loop_damping(layer) : nullptr, resolution,
               layer.strength ? std::optional(layer.shear_strength().value() / layer.shear_modulus())
                              : std::nullopt) {}

std::shared_ptr<const SoilLaw> IwanSoil::with_variants(const Variants &variants) const {
  auto copy = std::make_shared<IwanSoil>(*this);
  copy->lanes = std::make_shared<Lanes>(*this, iwan_rows(*this, variants));
  return copy;
}

std::size_t IwanSoil::state_size() const {
  return lanes->law.state_size();
}

void IwanSoil::stress_deficit(const TensorBlock &strain, const float *state, TensorBlock &deficit) const {
  lanes->law.stress_deficit(strain, state, deficit);
}

void IwanSoil::commit(const TensorBlock &strain, float *state) const {
  lanes->law.commit(strain, state);
}

void IwanSoil::settle(const TensorBlock &strain, float *state, TensorBlock &deficit) const {
  lanes->short_law.stress_deficit(strain, state, deficit);
}

CyclicResponse cycle(const SoilLaw &law, const double shear_modulus, const double strain) {
  return cycle(law, shear_modulus, std::vector(points_per_block, strain))[0];
}

std::vector<CyclicResponse> cycle(const SoilLaw &law, const double shear_modulus,
                                  const std::vector<double> &strains) {
  std::vector<CyclicResponse> responses;
  for (std::size_t first = 0; first < strains.size(); first += points_per_block) {
    const std::size_t count = std::min<std::size_t>(points_per_block, strains.size() - first);
    std::vector<float> state(law.state_size() * points_per_block);
    TensorBlock block{}, deficit{};
    // The elastic stress encloses no area, so the deficit alone gives the loop's energy.
    constexpr int quarter = 150;
    std::array<double, points_per_block> areas{}, stresses{};
    for (int i = 1; i <= 5 * quarter; ++i) {
      const auto strain_before = block[5], deficit_before = deficit[5];
      for (std::size_t p = 0; p < count; ++p)
        block[5][p] = strains[first + p] * std::sin(M_PI / 2 * i / quarter);
      law.stress_deficit(block, state.data(), deficit);
      law.commit(block, state.data());
      for (std::size_t p = 0; p < count && i > quarter; ++p) {
        areas[p] -= (deficit[5][p] + deficit_before[p]) / 2 * (block[5][p] - strain_before[p]);
        if (i == 3 * quarter || i == 5 * quarter)
          stresses[p] += (i == 3 * quarter ? -0.5 : 0.5) * (shear_modulus * block[5][p] - deficit[5][p]);
      }
    }
    for (std::size_t p = 0; p < count; ++p) {
      const double strain = strains[first + p];
      responses.push_back(strain == 0 ? CyclicResponse{0, 1, 0}
                                      : CyclicResponse{strain, stresses[p] / (shear_modulus * strain),
                                                       areas[p] / (2 * M_PI * stresses[p] * strain)});
    }
  }
  return responses;
}

} // namespace jiban
