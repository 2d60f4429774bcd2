#pragma once

#include <jiban/base/tensor_block.h>
#include <jiban/operators/operator.h>

#include <optional>

namespace jiban {

/// The quadrature points of some cells, in blocks of one material each. It is all that a law with a history
/// needs of a discretisation. Spare points of a block have no strain and no weight. Several threads may visit
/// different blocks at once.
class MaterialPoints {
public:
  using Law = std::function<void(std::size_t block, const TensorBlock &strain, TensorBlock &stress)>;
  using Reader = std::function<void(std::size_t block, const TensorBlock &strain)>;

  virtual ~MaterialPoints() = default;

  /// On this rank.
  virtual std::size_t n_blocks() const = 0;

  virtual unsigned int material(std::size_t block) const = 0;

  struct Place {
    unsigned int cell;  ///< An index into Space::cells().
    unsigned int point; ///< Among those of the cell.
  };

  /// Where one of a block's points lies, unless it is spare.
  virtual std::optional<Place> place(std::size_t block, unsigned int point) const = 0;

  /// Whether the points of a cell lie side by side, so that they can take turns among the variants of a law.
  virtual bool shares_variants() const { return true; }

  /// Adds the nodal forces of the stress that `law` gives for the strain of a displacement.
  virtual void integrate(Vector<double> &force, const Vector<double> &displacement, const Law &law) const = 0;

  /// Shows the strain of a displacement to `reader`.
  virtual void read(const Vector<double> &displacement, const Reader &reader) const = 0;
};

} // namespace jiban
