#include "operators/held_entries.h"

#include <deal.II/dofs/dof_accessor.h>

namespace jiban {

namespace {

std::vector<unsigned int> list_of(const HeldEntries &held) {
  std::vector<unsigned int> list;
  for (unsigned int entry = 0; entry < held.size(); ++entry)
    if (held[entry])
      list.push_back(entry);
  return list;
}

template <typename Number>
void clear_listed(Vector<Number> &vector, const std::vector<unsigned int> &list) {
  for (const unsigned int entry : list)
    vector.local_element(entry) = 0;
}

template <typename Number>
class HeldOperator : public Operator<Number> {
public:
  using Visitor = typename Operator<Number>::MatrixVisitor;

  HeldOperator(std::unique_ptr<Operator<Number>> matrix, HeldEntries held)
      : matrix(std::move(matrix)), held(std::move(held)), list(list_of(this->held)) {}

  unsigned int n_components() const override { return matrix->n_components(); }
  std::string description() const override { return matrix->description(); }
  Partitioner partitioner() const override { return matrix->partitioner(); }
  std::size_t memory_consumption() const override { return matrix->memory_consumption(); }
  void clear_held_entries(Vector<Number> &vector) const override { clear_listed(vector, list); }

  void add_product(const Weights &weights, Vector<Number> &dst, const Vector<Number> &src) const override {
    matrix->add_product(weights, dst, src);
    clear_held_entries(dst);
  }

  void for_each_local_matrix(const Weights &weights, const Visitor &visit) const override {
    matrix->for_each_local_matrix(weights, cleared(visit));
  }

  void for_each_diagonal_part(const Weights &weights, const Visitor &visit) const override {
    matrix->for_each_diagonal_part(weights, cleared(visit));
  }

private:
  Visitor cleared(const Visitor &visit) const {
    return [this, &visit, copy = std::vector<double>()](const auto nodes, const double *local) mutable {
      const std::size_t n = n_components(), size = n * nodes.size();
      copy.assign(local, local + size * size);
      for (std::size_t i = 0; i < size; ++i)
        if (nodes[i / n] != fixed_node && held[n * nodes[i / n] + i % n])
          for (std::size_t j = 0; j < size; ++j)
            copy[i * size + j] = copy[j * size + i] = 0;
      visit(nodes, copy.data());
    };
  }

  std::unique_ptr<Operator<Number>> matrix;
  HeldEntries held;
  std::vector<unsigned int> list;
};

class HeldTransfer : public Transfer {
public:
  HeldTransfer(std::unique_ptr<Transfer> transfer, const HeldEntries &fine, const HeldEntries &coarse)
      : transfer(std::move(transfer)), on_fine(list_of(fine)), on_coarse(list_of(coarse)) {}

  void prolongate_and_add(Vector<float> &fine, const Vector<float> &coarse) const override {
    transfer->prolongate_and_add(fine, coarse);
    clear_listed(fine, on_fine);
  }

  void restrict_to(Vector<float> &coarse, const Vector<float> &fine) const override {
    transfer->restrict_to(coarse, fine);
    clear_listed(coarse, on_coarse);
  }

private:
  std::unique_ptr<Transfer> transfer;
  std::vector<unsigned int> on_fine, on_coarse;
};

} // namespace

HeldEntries find_held_entries(const Space &space,
                              const std::map<dealii::types::boundary_id, std::array<bool, 3>> &boundaries) {
  const unsigned int n = space.n_components();
  Vector<float> marks(space.partitioner());
  for (unsigned int index = 0; index < space.cells().size(); ++index)
    for (const unsigned int f : space.cells()[index]->face_indices())
      if (const auto found = boundaries.find(space.cells()[index]->face(f)->boundary_id());
          found != boundaries.end())
        for (unsigned int i = 0; i < space.nodes_per_cell(); ++i)
          if (const unsigned int node = space.nodes(index)[i];
              node != fixed_node && !space.is_hanging(node) && space.lies_on_face(i, f))
            for (unsigned int c = 0; c < n; ++c)
              marks.local_element(n * node + c) += found->second[c] ? 1 : 0;
  marks.compress(dealii::VectorOperation::add);
  marks.update_ghost_values();
  HeldEntries held(marks.locally_owned_size() + space.partitioner()->n_ghost_indices());
  for (unsigned int entry = 0; entry < held.size(); ++entry)
    held[entry] = marks.local_element(entry) > 0;
  return held;
}

template <typename Number>
std::unique_ptr<Operator<Number>> with_held_entries(std::unique_ptr<Operator<Number>> matrix,
                                                    HeldEntries held) {
  return std::make_unique<HeldOperator<Number>>(std::move(matrix), std::move(held));
}

template std::unique_ptr<Operator<float>> with_held_entries(std::unique_ptr<Operator<float>>, HeldEntries);
template std::unique_ptr<Operator<double>> with_held_entries(std::unique_ptr<Operator<double>>, HeldEntries);

std::unique_ptr<Transfer> with_held_entries(std::unique_ptr<Transfer> transfer, const HeldEntries &fine,
                                            const HeldEntries &coarse) {
  return std::make_unique<HeldTransfer>(std::move(transfer), fine, coarse);
}

} // namespace jiban
