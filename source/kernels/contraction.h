#pragma once

#include "kernels/simd.h"

#include <vector>

/// Sum factorisation on plain arrays, with sizes that are known only at run time.
namespace jiban::kernels {

/// A small matrix that acts along one axis of an array.
template <typename Number>
struct LineTable {
  LineTable() = default;

  /// The entries come row after row.
  LineTable(unsigned int rows, unsigned int columns, const std::vector<double> &entries);

  LineTable transposed() const;

  unsigned int rows = 0, columns = 0;
  std::vector<Number> values;

  /// 1 or -1 for a square table that reversing both its indices multiplies by that, and otherwise 0. Such a
  /// table takes half the products in its even and its odd part (Kronbichler and Kormann 2019).
  int parity = 0;
  std::vector<Number> even, odd;
};

/// Where the lines of an array are: each has its entries `step` apart, and the planes of lines `jump` apart.
struct Strides {
  unsigned int step, jump;
};

/// Multiplies `after` planes of `before` neighbouring lines with a table. `Real` is a number or a Pack of
/// them. The arrays may be the same if their strides are.
template <bool adds, typename Real, typename Number>
void contract(const LineTable<Number> &table, unsigned int before, unsigned int after, const Real *in,
              Strides from, Real *out, Strides to);

/// From an array [after][columns][before] to one [after][rows][before].
template <bool adds = false, typename Real, typename Number>
void sweep(const LineTable<Number> &table, const unsigned int before, const unsigned int after,
           const Real *in, Real *out) {
  contract<adds>(table, before, after, in, {before, before * table.columns}, out,
                 {before, before * table.rows});
}

} // namespace jiban::kernels
