#pragma once

#include <jiban/base/tensor_block.h>

#include <cstddef>
#include <memory>

namespace jiban {

/// How a soil departs from its small-strain elasticity. It knows nothing of cells or of time steps.
///
/// The history of a block is `state_size() * points_per_block` numbers, as `[variable][point]`, all zero
/// at first. Only commit() changes it, so a step can be tried any number of times.
class SoilLaw {
public:
  virtual ~SoilLaw() = default;

  /// How many numbers each point remembers.
  virtual std::size_t state_size() const = 0;

  /// The elastic stress minus the true stress, if the strain moved straight from the committed one.
  virtual void stress_deficit(const TensorBlock &strain, const float *state, TensorBlock &deficit) const = 0;

  /// Makes a strain part of the history.
  virtual void commit(const TensorBlock &strain, float *state) const = 0;

  /// Both at once, for explicit steps. Single precision is enough for this deficit.
  virtual void settle(const TensorBlock &strain, float *state, TensorBlock &deficit) const {
    stress_deficit(strain, state, deficit);
    commit(strain, state);
  }

  /// A law may be the mean of some cheaper variants, which the quadrature points of a cell take in turn.
  virtual unsigned int n_variants() const { return 1; }

  /// The variant of each point of a block.
  using Variants = std::array<unsigned char, points_per_block>;

  /// The law for a block with these variants, or null for this law itself.
  virtual std::shared_ptr<const SoilLaw> with_variants(const Variants & /*variants*/) const {
    return nullptr;
  }
};

/// The engineering shear strain sqrt(2 e:e) of the deviator e: its largest value in a block.
double peak_shear_strain(const TensorBlock &strain);

} // namespace jiban
