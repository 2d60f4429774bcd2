#pragma once

#include <deal.II/base/mpi.h>

#include <numeric>

namespace jiban {

/// On rank 0, the lists of all ranks, one after the other. MPI counts in 32 bits, so they travel in pieces.
template <typename T>
std::vector<T> concatenate(const std::vector<T> &own, MPI_Comm communicator,
                           const std::size_t items_per_message = (1U << 30) / sizeof(T)) {
  static_assert(std::is_trivially_copyable_v<T>);
  constexpr int tag = 9009;
  const auto in_pieces = [&](const std::size_t size, const auto &pass) {
    for (std::size_t first = 0; first < size; first += items_per_message)
      pass(first, static_cast<int>(sizeof(T) * std::min(items_per_message, size - first)));
  };
  const std::vector<std::size_t> sizes = dealii::Utilities::MPI::gather(communicator, own.size());
  if (dealii::Utilities::MPI::this_mpi_process(communicator) > 0) {
    in_pieces(own.size(), [&](const std::size_t first, const int bytes) {
      MPI_Send(&own[first], bytes, MPI_BYTE, 0, tag, communicator);
    });
    return {};
  }
  std::vector<T> all(std::accumulate(sizes.begin(), sizes.end(), std::size_t(0)));
  std::copy(own.begin(), own.end(), all.begin());
  for (std::size_t rank = 1, start = own.size(); rank < sizes.size(); start += sizes[rank++])
    in_pieces(sizes[rank], [&](const std::size_t first, const int bytes) {
      MPI_Recv(&all[start + first], bytes, MPI_BYTE, rank, tag, communicator, MPI_STATUS_IGNORE);
    });
  return all;
}

} // namespace jiban
