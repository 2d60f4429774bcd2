#include "dynamics/relaxation.h"

#include "kernels/cell_arithmetic.h"

namespace jiban {

namespace {

/// Fills in the mechanisms that the model has, and returns its stiffening.
double discretise(const ConstantQ &model, const double time_step, std::vector<Relaxation::Mechanism> &list) {
  double instant = 1;
  for (std::size_t k = 0; k < model.rates.size(); ++k) {
    const double share = model.rates[k] * time_step / (2 + model.rates[k] * time_step);
    instant -= model.weights[k] * share;
    list[k] = {1 - 2 * share, model.weights[k] * share * (2 - 2 * share)};
  }
  for (Relaxation::Mechanism &mechanism : list)
    mechanism.gain /= instant;
  return model.unrelaxed * instant;
}

} // namespace

Relaxation::Relaxation(const ConstantQ &shear, const ConstantQ &bulk, const double time_step)
    : list(std::max(shear.rates.size(), bulk.rates.size())) {
  std::vector<Mechanism> of_bulk = list;
  shear_factor = discretise(shear, time_step, list);
  bulk_factor = discretise(bulk, time_step, of_bulk);
  for (std::size_t k = 0; k < list.size(); ++k) {
    list[k].bulk_decay = of_bulk[k].decay - list[k].decay;
    list[k].bulk_gain = of_bulk[k].gain - list[k].gain;
  }
}

void Relaxation::advance(TensorBlock &stress, float *state) const {
  kernels::advance_memories<points_per_block, points_per_block>(list.data(), list.size(), stress, state);
}

void subtract_from_elastic(const Material &solid, const TensorBlock &strain, TensorBlock &deficit) {
  kernels::deficit_to_stress<points_per_block>(solid.lambda, solid.mu, strain, deficit);
}

} // namespace jiban
