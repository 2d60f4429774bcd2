#include "operators/hexahedral/batch_matrices.h"
#include "operators/hexahedral/cell_term.h"
#include "operators/hexahedral/face_term.h"
#include "operators/hexahedral/hexahedral.h"
#include "operators/hexahedral/node_access.h"
#include "operators/hexahedral/scalar_access.h"
#include "operators/model_checks.h"

namespace jiban::hexahedral {

namespace {

using Range = std::pair<unsigned int, unsigned int>;

template <typename Number, int n>
class SumFactorizedOperator : public Operator<Number> {
public:
  SumFactorizedOperator(const Space &space, const Law &law, const CellSet &set)
      : space(space), uses_position(law.uses_position()) {
    set_up(data, space, law.uses_position(), set);
    for (unsigned int batch = 0; batch < data.n_cell_batches(); ++batch)
      is_in_set.push_back(!set || set(data.get_cell_iterator(batch, 0)));
    // The values of a discontinuous cell follow each other, and deal.II makes good use of that.
    if (n == 3 || space.discretization().element == Element::hexahedron)
      by_node = {data, space};
    if (data.n_cell_batches() > 0)
      cells = std::make_unique<CellTerm<Number, n>>(data, law);
    if (data.n_inner_face_batches() > 0)
      faces = std::make_unique<FaceTerm<Number, n>>(data, law, set);
  }

  unsigned int n_components() const override { return n; }
  Partitioner partitioner() const override { return space.partitioner(); }
  std::string description() const override { return space.discretization().name() + " by sum factorisation"; }

  void add_product(const Weights &weights, Vector<Number> &dst, const Vector<Number> &src) const override {
    check_vector(dst, partitioner());
    check_vector(src, partitioner());
    assert(&dst != &src && !dst.has_ghost_elements());
    using Work = std::function<void(const MatrixFree<Number> &, Vector<Number> &, const Vector<Number> &,
                                    const Range &)>;
    const Work on_cells = [&](const auto &, auto &, const auto &, const Range &range) {
      for (unsigned int batch = range.first; batch < range.second; ++batch) {
        if (!is_in_set[batch])
          continue;
        cells->reinit(batch);
        if (by_node.serves(batch)) {
          by_node.read(batch, src, cells->access().begin_dof_values());
          if constexpr (n == 1) {
            by_node.prefetch(batch, dst);
            by_node.prefetch(batch + 1, src);
          }
          cells->apply(weights);
          by_node.add(batch, cells->access().begin_dof_values(), dst);
        } else {
          cells->access().read_dof_values(src);
          cells->apply(weights);
          cells->access().distribute_local_to_global(dst);
        }
      }
    };
    const Work on_faces = [&](const auto &, auto &, const auto &, const Range &range) {
      for (unsigned int batch = range.first; batch < range.second; ++batch) {
        if (!faces->touches_set(batch))
          continue;
        faces->reinit(batch);
        for (unsigned int side = 0; side < 2; ++side)
          faces->access(side).read_dof_values(src);
        faces->apply(weights);
        for (unsigned int side = 0; side < 2; ++side)
          faces->access(side).distribute_local_to_global(dst);
      }
    };
    const Work on_boundary = [](const auto &, auto &, const auto &, const Range &) {};

    if (space.discretization().element == Element::discontinuous_hexahedron &&
        (weights.stiffness != 0 || weights.damping != 0))
      data.loop(on_cells, on_faces, on_boundary, dst, src);
    else
      data.cell_loop(on_cells, dst, src);
  }

  using Visitor = typename Operator<Number>::MatrixVisitor;

  void for_each_local_matrix(const Weights &weights, const Visitor &visit) const override {
    visit_cells(weights, false, visit);
    visit_faces(weights, false, visit);
  }

  void for_each_diagonal_part(const Weights &weights, const Visitor &visit) const override {
    visit_cells(weights, true, visit);
    visit_faces(weights, true, visit);
  }

  std::size_t memory_consumption() const override {
    return data.memory_consumption() + by_node.memory_consumption() +
           (faces ? faces->memory_consumption() : 0);
  }

private:
  void visit_cells(const Weights &weights, const bool only_diagonal, const Visitor &visit) const {
    using Matrices = BatchMatrices<Number, n>;
    Matrices matrices(space);
    const auto apply = [&] { cells->apply(weights); };
    // Batches of equal affine cells share their entry in the geometry's tables, and so can their diagonal.
    std::map<std::array<unsigned int, 2>, typename Matrices::Diagonal> known;
    constexpr std::size_t most_known = 64;
    for (unsigned int batch = 0; batch < data.n_cell_batches(); ++batch) {
      if (!is_in_set[batch])
        continue;
      cells->reinit(batch);
      std::vector<Nodes> nodes;
      for (unsigned int lane = 0; lane < data.n_active_entries_per_cell_batch(batch); ++lane)
        nodes.push_back(space.nodes_of(data.get_cell_iterator(batch, lane)));
      matrices.select({cells->access().begin_dof_values()}, std::move(nodes));
      if (!only_diagonal || !matrices.has_plain_nodes()) {
        matrices.visit_whole(apply, visit);
        continue;
      }
      const auto &geometry = data.get_mapping_info();
      if (uses_position || known.size() > most_known || !cells->is_affine())
        known.clear();
      auto &diagonal = known[{material_of(data, batch), geometry.cell_data[0].data_index_offsets[batch]}];
      if (diagonal.empty())
        diagonal = matrices.find_diagonal(apply, [](unsigned int) { return true; });
      matrices.visit_diagonal(diagonal, visit);
    }
  }

  void visit_faces(const Weights &weights, const bool only_diagonal, const Visitor &visit) const {
    BatchMatrices<Number, n> matrices(space);
    const auto apply = [&] { faces->apply(weights); };
    const unsigned int per_cell = space.nodes_per_cell();
    for (unsigned int batch = 0; batch < data.n_inner_face_batches(); ++batch) {
      faces->reinit(batch);
      std::vector<Nodes> nodes(data.n_active_entries_per_face_batch(batch));
      for (unsigned int lane = 0; lane < nodes.size(); ++lane)
        for (const bool interior : {true, false})
          for (const unsigned int node : space.nodes_of(data.get_face_iterator(batch, lane, interior).first))
            nodes[lane].push_back(node);
      matrices.select({faces->access(0).begin_dof_values(), faces->access(1).begin_dof_values()},
                      std::move(nodes));
      // Each term holds a value on the face. All lanes have the same faces of their cells.
      const std::array<unsigned int, 2> sides = {data.get_face_iterator(batch, 0, true).second,
                                                 data.get_face_iterator(batch, 0, false).second};
      const auto on_face = [&](const unsigned int i) {
        return space.lies_on_face(i % per_cell, sides[i / per_cell]);
      };
      if (only_diagonal && matrices.has_plain_nodes())
        matrices.visit_diagonal(matrices.find_diagonal(apply, on_face), visit);
      else
        matrices.visit_whole(apply, visit);
    }
  }

  const Space &space;
  bool uses_position;
  MatrixFree<Number> data;
  std::vector<bool> is_in_set; ///< By batch of cells.
  std::conditional_t<n == 3, NodeAccess<Number>, ScalarAccess<Number>> by_node;
  std::unique_ptr<CellTerm<Number, n>> cells;
  std::unique_ptr<FaceTerm<Number, n>> faces;
};

} // namespace

template <typename Number>
std::unique_ptr<Operator<Number>> make_operator(const Space &space, const Law &law, const CellSet &cells) {
  if (space.n_components() == 1)
    return std::make_unique<SumFactorizedOperator<Number, 1>>(space, law, cells);
  return std::make_unique<SumFactorizedOperator<Number, 3>>(space, law, cells);
}

template std::unique_ptr<Operator<float>> make_operator(const Space &, const Law &, const CellSet &);
template std::unique_ptr<Operator<double>> make_operator(const Space &, const Law &, const CellSet &);

} // namespace jiban::hexahedral
