#pragma once

#include <jiban/base/error.h>
#include <jiban/base/text.h>

#include <cmath>
#include <limits>

namespace jiban {

/// Trilinos and MUMPS number a matrix's rows, and the entries on each rank, with signed 32-bit integers.
inline void refuse_if_beyond_sparse_indices(const double rows, const double entries_on_a_rank) {
  constexpr double most = std::numeric_limits<int>::max();
  if (rows > most || entries_on_a_rank > most)
    throw InputError(concat("The model is too large for a sparse matrix: it has ", std::ceil(rows / 1e6),
                            " million rows, and ", std::ceil(entries_on_a_rank / 1e6),
                            " million entries on one rank. The limit of each is ", std::floor(most / 1e6),
                            " million. Use Solver/Method = multigrid",
                            rows > most ? "." : ", or more ranks."));
}

} // namespace jiban
