#pragma once

#include <deal.II/lac/la_parallel_vector.h>

namespace jiban {

template <typename Number>
using Vector = dealii::LinearAlgebra::distributed::Vector<Number>;

/// Which entries of a vector each rank owns, and which it holds as ghosts.
using Partitioner = std::shared_ptr<const dealii::Utilities::MPI::Partitioner>;

} // namespace jiban
