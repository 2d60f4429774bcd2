#pragma once

#include "algorithms/vectors.h"
#include "base/loops.h"
#include "base/tasks.h"

#include <jiban/parallel/vector.h>

// deal.II's own vector operations were compiled for the oldest processor of its kind, and sum in the
// precision of the vector. These are compiled for this one, share the work among threads, and sum in double
// beyond a piece.

namespace jiban {

/// Entries that stay in the first-level cache from one loop to the next: whole nodes, in whole registers.
constexpr std::size_t entries_per_piece = 768;

/// Sums over this rank the arrays that `work(begin, end)` returns for the pieces of a vector.
template <std::size_t n, typename Number, typename Work>
std::array<double, n> sum_pieces(const Vector<Number> &layout, const Work &work) {
  constexpr std::size_t pieces_per_task = 12;
  const std::size_t size = layout.locally_owned_size();
  return sum_ranges<n>((size + entries_per_piece - 1) / entries_per_piece, pieces_per_task,
                       [&](const std::size_t first, const std::size_t last) {
                         std::array<double, n> sums{};
                         for (std::size_t piece = first; piece < last; ++piece) {
                           const std::size_t begin = piece * entries_per_piece;
                           const auto part = work(begin, std::min(size, begin + entries_per_piece));
                           std::transform(sums.begin(), sums.end(), part.begin(), sums.begin(),
                                          std::plus<>());
                         }
                         return sums;
                       });
}

template <typename Number, typename Work>
void for_each_piece(const Vector<Number> &layout, const Work &work) {
  sum_pieces<0>(layout, [&](const std::size_t begin, const std::size_t end) {
    work(begin, end);
    return std::array<double, 0>{};
  });
}

/// The largest absolute value on this rank.
inline double largest_entry(const Vector<double> &field) {
  double largest = 0;
  const double *values = field.begin();
#pragma omp simd reduction(max : largest)
  for (std::size_t i = 0; i < field.locally_owned_size(); ++i)
    largest = std::max(largest, std::abs(values[i]));
  return largest;
}

/// The threads of this rank, each with the lanes of its core.
template <typename Entry>
struct Executor<Vector<Entry>> {
  using Number = Entry;

  template <typename Work>
  static void for_each(const Vector<Number> &layout, const Work &work) {
    for_each_piece(layout,
                   [&](const std::size_t begin, const std::size_t end) { for_entries(begin, end, work); });
  }

  template <typename Term>
  static double sum(const Vector<Number> &layout, const Term &term) {
    return sum_pieces<1>(layout, [&](const std::size_t begin, const std::size_t end) {
      return std::array{sum_over(begin, end, term)};
    })[0];
  }

  template <typename First, typename Second, typename Work>
  static std::array<double, 2> sum_two_and_update(const Vector<Number> &layout, const First &first,
                                                  const Second &second, const Work &update) {
    return sum_pieces<2>(layout, [&](const std::size_t begin, const std::size_t end) {
      const std::array sums = {sum_over(begin, end, first), sum_over(begin, end, second)};
      for_entries(begin, end, update);
      return sums;
    });
  }

  static void sum_over_ranks(const Vector<Number> &layout, double *values, const std::size_t n) {
    MPI_Allreduce(MPI_IN_PLACE, values, n, MPI_DOUBLE, MPI_SUM, layout.get_mpi_communicator());
  }

  static void allocate(const Vector<Number> &layout, Vector<Number> &vector) { vector.reinit(layout); }
};

} // namespace jiban
