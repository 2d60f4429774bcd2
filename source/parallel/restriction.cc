#include <jiban/parallel/restriction.h>

#include <cassert>

namespace jiban {

Restriction::Restriction(const Partitioner &layout, const std::size_t n_rows, Triplets terms,
                         SharedRows shared)
    : communicator(layout->get_mpi_communicator()), n_rows(n_rows), terms(std::move(terms)),
      shared(std::move(shared)) {
  for (const Triplet &term : this->terms) {
    assert(term.row < n_rows && term.column < layout->locally_owned_size() + layout->n_ghost_indices());
    has_ghosts = has_ghosts || term.column >= layout->locally_owned_size();
  }
  MPI_Allreduce(MPI_IN_PLACE, &has_ghosts, 1, MPI_CXX_BOOL, MPI_LOR, communicator);
}

template <typename Number>
void Restriction::gather(const Vector<Number> &vector, Values &values) const {
  seconds -= MPI_Wtime();
  values.assign(n_rows, 0);
  if (has_ghosts)
    vector.update_ghost_values();
  for (const auto &[row, column, value] : terms)
    values[row] += value * vector.local_element(column);
  if (has_ghosts)
    vector.zero_out_ghost_values();
  sum_shared(values);
  seconds += MPI_Wtime();
}

template <typename Number>
void Restriction::scatter(const Values &values, Vector<Number> &vector) const {
  assert(values.size() == n_rows);
  seconds -= MPI_Wtime();
  for (const auto &[row, column, value] : terms)
    vector.local_element(column) += value * values[row];
  if (has_ghosts)
    vector.compress(dealii::VectorOperation::add);
  seconds += MPI_Wtime();
}

template <typename Number>
void Restriction::add_product(const double factor, const Triplets &matrix, Vector<Number> &dst,
                              const Vector<Number> &src) const {
  Values values, forces(n_rows);
  gather(src, values);
  for (const auto &[row, column, value] : matrix)
    forces[row] += factor * value * values[column];
  scatter(forces, dst);
}

// All ranks add the parts in the order of the ranks, so their values stay equal to the last bit.
void Restriction::sum_shared(Values &values) const {
  constexpr int tag = 9024;
  std::map<int, Values> sent, received;
  std::vector<MPI_Request> requests;
  for (const auto &[rank, rows] : shared) {
    for (const unsigned int row : rows)
      sent[rank].push_back(values[row]);
    received[rank].resize(rows.size());
    MPI_Irecv(received[rank].data(), rows.size(), MPI_DOUBLE, rank, tag, communicator,
              &requests.emplace_back());
    MPI_Isend(sent[rank].data(), rows.size(), MPI_DOUBLE, rank, tag, communicator, &requests.emplace_back());
  }
  MPI_Waitall(requests.size(), requests.data(), MPI_STATUSES_IGNORE);
  for (const auto &neighbour : shared)
    for (const unsigned int row : neighbour.second)
      values[row] = 0;
  for (const auto &[rank, rows] : shared)
    for (std::size_t k = 0; k < rows.size(); ++k)
      values[rows[k]] += received[rank][k];
}

std::vector<NodeBlock> Restriction::diagonal_blocks(const Triplets &matrix) const {
  std::vector<Triplets> by_row(n_rows);
  for (const Triplet &entry : matrix)
    by_row.at(entry.row).push_back(entry);
  std::map<unsigned int, Triplets> by_node;
  for (const Triplet &term : terms)
    by_node[term.column / 3].push_back(term);

  std::vector<NodeBlock> blocks;
  for (const auto &[node, own] : by_node) {
    NodeBlock &block = blocks.emplace_back(NodeBlock{node, {}});
    for (const Triplet &left : own)
      for (const Triplet &entry : by_row[left.row])
        for (const Triplet &right : own)
          if (right.row == entry.column)
            block.matrix[left.column % 3 * 3 + right.column % 3] += left.value * entry.value * right.value;
  }
  return blocks;
}

template void Restriction::gather(const Vector<float> &, Values &) const;
template void Restriction::gather(const Vector<double> &, Values &) const;
template void Restriction::scatter(const Values &, Vector<float> &) const;
template void Restriction::scatter(const Values &, Vector<double> &) const;
template void Restriction::add_product(double, const Triplets &, Vector<float> &,
                                       const Vector<float> &) const;
template void Restriction::add_product(double, const Triplets &, Vector<double> &,
                                       const Vector<double> &) const;

} // namespace jiban
