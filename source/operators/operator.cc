#include "base/tasks.h"
#include "operators/matrix_limits.h"

#include <jiban/operators/operator.h>

#include <deal.II/lac/dynamic_sparsity_pattern.h>
#include <deal.II/lac/sparsity_tools.h>
#include <deal.II/lac/trilinos_sparse_matrix.h>

#include <algorithm>

namespace jiban {

namespace assembly {

using Nodes = dealii::ArrayView<const unsigned int>;

/// The part of a local matrix that is not fixed, with global indices.
struct FreePart {
  void select(const dealii::Utilities::MPI::Partitioner &layout, const unsigned int n, const Nodes &nodes,
              const double *matrix) {
    places.clear();
    indices.clear();
    values.clear();
    for (unsigned int i = 0; i < n * nodes.size(); ++i)
      if (nodes[i / n] != fixed_node) {
        places.push_back(i);
        indices.push_back(layout.local_to_global(n * nodes[i / n] + i % n));
      }
    for (const unsigned int row : places)
      for (const unsigned int column : places)
        values.push_back(matrix[row * n * nodes.size() + column]);
  }

  std::vector<unsigned int> places;
  std::vector<dealii::types::global_dof_index> indices;
  std::vector<double> values;
};

} // namespace assembly

using assembly::FreePart;
using assembly::Nodes;

template <typename Number>
void Operator<Number>::vmult(const Weights &weights, Vector<Number> &dst, const Vector<Number> &src) const {
  constexpr std::size_t entries_per_task = 16384;
  for_ranges(dst.locally_owned_size(), entries_per_task, [&](const std::size_t begin, const std::size_t end) {
    std::fill(dst.begin() + begin, dst.begin() + end, Number(0));
  });
  add_product(weights, dst, src);
}

template <typename Number>
std::vector<Vector<double>> Operator<Number>::block_diagonal(const Weights &weights) const {
  const unsigned int n = n_components();
  std::vector<Vector<double>> columns(n);
  for (auto &column : columns)
    column.reinit(partitioner());
  for_each_diagonal_part(weights, [&](const Nodes nodes, const double *matrix) {
    // Tied nodes may meet in one cell, so blocks off its diagonal can count too.
    for (unsigned int a = 0; a < nodes.size(); ++a)
      for (unsigned int b = 0; b < nodes.size(); ++b)
        if (nodes[a] == nodes[b] && nodes[a] != fixed_node)
          for (unsigned int k = 0; k < n * n; ++k)
            columns[k % n].local_element(n * nodes[a] + k / n) +=
                matrix[(n * a + k / n) * n * nodes.size() + n * b + k % n];
  });
  for (auto &column : columns)
    column.compress(dealii::VectorOperation::add);
  return columns;
}

template <typename Number>
void Operator<Number>::assemble(const Weights &weights,
                                dealii::TrilinosWrappers::SparseMatrix &matrix) const {
  const Partitioner layout = partitioner();
  const dealii::IndexSet &owned = layout->locally_owned_range();
  refuse_if_beyond_sparse_indices(layout->size(), 0);
  FreePart part;
  Vector<Number> is_free(layout);
  clear_held_entries(is_free = 1);
  std::vector<dealii::types::global_dof_index> constrained;
  {
    dealii::IndexSet touched = owned;
    touched.add_indices(layout->ghost_indices());
    dealii::DynamicSparsityPattern pattern(layout->size(), layout->size(), touched);
    for_each_local_matrix(weights, [&](const Nodes nodes, const double *local) {
      part.select(*layout, n_components(), nodes, local);
      std::sort(part.indices.begin(), part.indices.end());
      const auto end = std::unique(part.indices.begin(), part.indices.end());
      for (auto row = part.indices.begin(); row != end; ++row)
        pattern.add_entries(*row, part.indices.begin(), end, true);
    });
    dealii::SparsityTools::distribute_sparsity_pattern(pattern, owned, layout->get_mpi_communicator(),
                                                       touched);
    for (const auto row : owned)
      if (pattern.row_length(row) == 0 || is_free(row) == 0) {
        pattern.add(row, row);
        constrained.push_back(row);
      }
    refuse_if_beyond_sparse_indices(
        layout->size(),
        dealii::Utilities::MPI::max<double>(pattern.n_nonzero_elements(), layout->get_mpi_communicator()));
    matrix.reinit(owned, owned, pattern, layout->get_mpi_communicator());
  }

  for_each_local_matrix(weights, [&](const Nodes nodes, const double *local) {
    part.select(*layout, n_components(), nodes, local);
    const unsigned int size = part.indices.size();
    for (unsigned int i = 0; i < size; ++i)
      matrix.add(part.indices[i], size, part.indices.data(), &part.values[i * size], false);
  });
  for (const auto row : constrained)
    matrix.add(row, row, 1);
  matrix.compress(dealii::VectorOperation::add);
}

template class Operator<float>;
template class Operator<double>;

} // namespace jiban
