#pragma once

#include "equations/integrals.h"

namespace jiban {

/// The Jacobian of some Integrals, stored at their points in single precision. Entries that are zero in a
/// whole batch are left out, and rows that are equal at all its points are stored once.
class Jacobian {
public:
  using Real = PointSet::Real;

  /// Gets the integrals over each lane of all entries of a batch, by rows, and those of one.
  using Observer = std::function<void(const PointSet &, const PointSet::Batch &,
                                      const std::vector<Real> &sums, const Real &measure)>;

  /// The integrals must outlive it.
  explicit Jacobian(const Integrals &integrals) : integrals(integrals) {}

  void linearize(const Weights &weights, const Vector<double> &u, const Observer &observe);

  /// Overwrites dst.
  void multiply(Vector<double> &dst, const Vector<double> &src) const;

  /// The block of one field with itself, for its local matrices. It must not outlive this object.
  std::unique_ptr<Operator<double>> make_block(unsigned int field) const;

private:
  class Block;
  using Floats = kernels::Pack<float, kernels::lanes<double>>;

  struct Row {
    std::uint16_t index, n_columns;
    bool is_uniform;
  };

  struct Batch {
    const PointSet *set;
    const PointSet::Batch *cells;
    bool reads_gradients = false, tests_gradients = false;
    std::vector<Row> rows = {};
    std::vector<std::uint16_t> columns = {};
    std::vector<Floats> values = {}; ///< By row, point and column.
  };

  /// From the array [point][row][column] of all entries.
  void compress(Batch &batch, const std::vector<Floats> &dense, std::vector<Real> &sums) const;

  /// From the evaluator's nodes to those.
  void apply(const Batch &batch) const;

  const Integrals &integrals;
  std::vector<Batch> batches;
};

} // namespace jiban
