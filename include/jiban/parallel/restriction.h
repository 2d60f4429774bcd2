#pragma once

#include <jiban/base/triplets.h>
#include <jiban/parallel/vector.h>

#include <map>

namespace jiban {

/// A sparse matrix R that takes a vector to a few values, such as the motions of buildings' bases. Its
/// transpose spreads forces. All ranks make all calls.
struct Restriction {
  using Values = std::vector<double>;

  /// By rank, this one included: the rows that it has too, in the same order. The value of such a row is the
  /// sum of the ranks' parts.
  using SharedRows = std::map<int, std::vector<unsigned int>>;

  Restriction() = default;

  /// The columns of the terms are local entries, ghosts too.
  Restriction(const Partitioner &layout, std::size_t n_rows, Triplets terms, SharedRows shared = {});

  /// values = R vector.
  template <typename Number>
  void gather(const Vector<Number> &vector, Values &values) const;

  /// vector += R^T values.
  template <typename Number>
  void scatter(const Values &values, Vector<Number> &vector) const;

  /// dst += factor R^T matrix R src.
  template <typename Number>
  void add_product(double factor, const Triplets &matrix, Vector<Number> &dst,
                   const Vector<Number> &src) const;

  /// Completes the values of the shared rows. Only ranks that share some exchange messages.
  void sum_shared(Values &values) const;

  /// The blocks on the diagonal of R^T matrix R.
  std::vector<NodeBlock> diagonal_blocks(const Triplets &matrix) const;

  MPI_Comm communicator = MPI_COMM_SELF;
  std::size_t n_rows = 0;
  Triplets terms;
  SharedRows shared;
  bool has_ghosts = false;    ///< On any rank.
  mutable double seconds = 0; ///< Spent in gather() and scatter().
};

} // namespace jiban
