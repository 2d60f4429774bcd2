#pragma once

#include <mpi.h>

#include <numeric>
#include <vector>

namespace jiban {

/// Sends each rank its list of plain items, and returns what all have sent here, in the order of the ranks.
template <typename Item>
std::vector<Item> all_to_all(std::vector<std::vector<Item>> by_rank, MPI_Comm communicator) {
  std::vector<Item> sent;
  std::vector<int> counts, starts, own_counts(by_rank.size()), own_starts(by_rank.size() + 1);
  for (std::vector<Item> &items : by_rank) {
    starts.push_back(sent.size());
    counts.push_back(items.size());
    sent.insert(sent.end(), items.begin(), items.end());
    items = std::vector<Item>();
  }
  MPI_Alltoall(counts.data(), 1, MPI_INT, own_counts.data(), 1, MPI_INT, communicator);
  std::partial_sum(own_counts.begin(), own_counts.end(), own_starts.begin() + 1);
  std::vector<Item> received(own_starts.back());
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(sizeof(Item), MPI_BYTE, &type);
  MPI_Type_commit(&type);
  MPI_Alltoallv(sent.data(), counts.data(), starts.data(), type, received.data(), own_counts.data(),
                own_starts.data(), type, communicator);
  MPI_Type_free(&type);
  return received;
}

} // namespace jiban
