#include "soil/relaxation.h"

#include <cassert>

namespace jiban {

namespace {

using Spectrum = Relaxation::Spectrum;

double relaxed_share(const double rate, const double step) {
  assert(step >= 0);
  return rate * step / (2 + rate * step);
}

/// The modulus that answers within a step, over the operator's.
double within_step(const Spectrum &spectrum, const double step) {
  double modulus = spectrum.instant;
  for (std::size_t k = 0; k < spectrum.rates.size(); ++k)
    modulus -= spectrum.weights[k] * relaxed_share(spectrum.rates[k], step);
  return modulus;
}

Spectrum spectrum_of(const ConstantQ &model, const double usual_step) {
  const double modulus = within_step({model.rates, model.weights}, usual_step);
  Spectrum spectrum{model.rates, model.weights, 1 / modulus, model.unrelaxed * modulus};
  for (double &weight : spectrum.weights)
    weight /= modulus;
  return spectrum;
}

/// `rule(rate)` gives the decay and the gain of a mechanism of unit weight.
template <typename Rule>
std::vector<Mechanism> list_mechanisms(const Relaxation &relaxation, const Rule &rule) {
  std::vector<Mechanism> list(relaxation.n_mechanisms());
  for (std::size_t k = 0; k < list.size(); ++k) {
    const auto of = [&](const Spectrum &spectrum) {
      if (k >= spectrum.rates.size())
        return Mechanism{};
      const Mechanism unit = rule(spectrum.rates[k]);
      return Mechanism{unit.decay, unit.gain * spectrum.weights[k]};
    };
    const Mechanism shear = of(relaxation.shear), bulk = of(relaxation.bulk);
    list[k] = {shear.decay, shear.gain, bulk.decay - shear.decay, bulk.gain - shear.gain};
  }
  return list;
}

} // namespace

Relaxation::Relaxation(const ConstantQ &of_shear, const ConstantQ &of_bulk, const double usual_step)
    : shear(spectrum_of(of_shear, usual_step)), bulk(spectrum_of(of_bulk, usual_step)) {}

std::vector<Mechanism> Relaxation::mechanisms(const double step) const {
  return list_mechanisms(*this, [&](const double rate) {
    const double s = relaxed_share(rate, step);
    return Mechanism{1 - 2 * s, s * (2 - 2 * s)};
  });
}

std::vector<Mechanism> Relaxation::conversion(const double from, const double to) const {
  return list_mechanisms(*this, [&](const double rate) {
    const double s = relaxed_share(rate, from), t = relaxed_share(rate, to);
    // Where y has kept nothing of m, the mechanism is so fast that m is near its equilibrium.
    if (from != to && std::abs(1 - 2 * s) < 1e-3)
      return Mechanism{0, 1 - t};
    const double ratio = from == to ? 1 : (1 - 2 * t) / (1 - 2 * s);
    return Mechanism{ratio, t - ratio * s};
  });
}

Shortfall Relaxation::shortfall(const double step) const {
  return {1 - within_step(shear, step), 1 - within_step(bulk, step)};
}

} // namespace jiban
