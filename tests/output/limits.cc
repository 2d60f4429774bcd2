#include "io/concatenate.h"
#include "operators/matrix_limits.h"

#include <gtest/gtest.h>

namespace jiban {
namespace {

TEST(Concatenate, ListsLongerThanAMessageArriveWhole) {
  namespace mpi = dealii::Utilities::MPI;
  const auto list_of = [](const unsigned int rank) {
    std::vector<double> list(rank == 2 ? 0 : 7 + 4 * rank);
    std::iota(list.begin(), list.end(), 100 * rank);
    return list;
  };
  const unsigned int rank = mpi::this_mpi_process(MPI_COMM_WORLD);
  std::vector<double> expected;
  for (unsigned int other = 0; rank == 0 && other < mpi::n_mpi_processes(MPI_COMM_WORLD); ++other)
    for (const double value : list_of(other))
      expected.push_back(value);
  EXPECT_EQ(concatenate(list_of(rank), MPI_COMM_WORLD, 3), expected);
}

TEST(SparseMatrices, WhatOverflowsTheirIndicesIsRefused) {
  EXPECT_NO_THROW(refuse_if_beyond_sparse_indices(2e9, 2e9));
  EXPECT_THROW(refuse_if_beyond_sparse_indices(2.2e9, 1e6), InputError);
  EXPECT_THROW(refuse_if_beyond_sparse_indices(3e7, 2.2e9), InputError);
}

} // namespace
} // namespace jiban
