#include "operators/face_pieces.h"
#include "operators/hexahedral/batch_matrices.h"
#include "operators/hexahedral/cell_term.h"
#include "operators/hexahedral/hexahedral.h"
#include "operators/model_checks.h"

namespace jiban::hexahedral {

namespace {

using Range = std::pair<unsigned int, unsigned int>;

template <typename Number, int n>
class SumFactorizedOperator : public Operator<Number> {
public:
  SumFactorizedOperator(const Space &space, const Law &law, const CellSet &set)
      : SumFactorizedOperator(space, law.uses_position(), set, nullptr) {
    is_uniform = !law.uses_position() && law.cell_materials() == nullptr;
    if (data.n_cell_batches() > 0)
      cells = std::make_unique<CellTerm<Number, n>>(data, law);
  }

  SumFactorizedOperator(const Space &space, const Kernel &kernel)
      : SumFactorizedOperator(space, true, {}, &kernel) {
    const bool is_discontinuous = space.discretization().element == Element::discontinuous_hexahedron;
    if (is_discontinuous && !kernel.has_term(Domain::inner_faces))
      throw InputError("A kernel for discontinuous elements needs the function on_faces().");
    has_faces = is_discontinuous || kernel.has_term(Domain::boundary);
    if (data.n_cell_batches() > 0)
      cells = kernel.make_term(Domain::cells, data);
    if (is_discontinuous && data.n_inner_face_batches() > 0)
      faces = kernel.make_term(Domain::inner_faces, data);
    if (kernel.has_term(Domain::boundary) && data.n_boundary_face_batches() > 0)
      boundary = kernel.make_term(Domain::boundary, data);
  }

  unsigned int n_components() const override { return n; }
  Partitioner partitioner() const override { return space.partitioner(); }
  std::string description() const override { return space.discretization().name() + " by sum factorisation"; }

  void add_product(const Weights &weights, Vector<Number> &dst, const Vector<Number> &src) const override {
    check_vector(dst, partitioner());
    check_vector(src, partitioner());
    assert(&dst != &src && !dst.has_ghost_elements());
    if (has_own_layout()) {
      std::copy(src.begin(), src.end(), copies[0].begin());
      std::copy(dst.begin(), dst.end(), copies[1].begin());
      run_loop(weights, copies[1], copies[0]);
      std::copy(copies[1].begin(), copies[1].end(), dst.begin());
    } else {
      run_loop(weights, dst, src);
    }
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
    std::size_t bytes = data.memory_consumption();
    for (const Access &access : by_batch)
      bytes += sizeof(access) + access.memory_consumption();
    return bytes;
  }

private:
  using Access = kernels::LaneAccess<Number>;

  SumFactorizedOperator(const Space &space, const bool with_positions, const CellSet &set,
                        const Kernel *kernel)
      : space(space) {
    set_up(data, space, with_positions, set, kernel);
    for (unsigned int batch = 0; batch < data.n_cell_batches(); ++batch)
      is_in_set.push_back(!set || set(data.get_cell_iterator(batch, 0)));
    by_batch.resize(data.n_cell_batches() + 1);
    if (has_own_layout())
      for (Vector<Number> &copy : copies)
        data.initialize_dof_vector(copy);
    else if (kernels::lanes<Number> == Wide<Number>::size())
      plan_access();
  }

  // From degree 2 on, deal.II resolves hanging nodes faster.
  void plan_access() {
    auto maker = access_maker<Number>(space);
    const CellNodes nodes(space);
    for (unsigned int batch = 0; batch < data.n_cell_batches(); ++batch) {
      std::vector<std::optional<kernels::NodeShares>> shares(Wide<Number>::size(), kernels::NodeShares());
      bool serves = is_in_set[batch];
      for (unsigned int lane = 0; serves && lane < data.n_active_entries_per_cell_batch(batch); ++lane) {
        const std::vector<unsigned int> listed = space.nodes_of(data.get_cell_iterator(batch, lane));
        serves = space.discretization().degree == 1 ||
                 std::none_of(listed.begin(), listed.end(),
                              [&](const unsigned int node) { return space.is_hanging(node); });
        shares[lane] = nodes.behind(listed);
      }
      if (serves)
        by_batch[batch] = maker.make(shares, space.nodes_per_cell());
    }
  }

  bool has_own_layout() const { return data.get_vector_partitioner() != space.partitioner(); }

  void run_loop(const Weights &weights, Vector<Number> &dst, const Vector<Number> &src) const {
    using Work = std::function<void(const MatrixFree<Number> &, Vector<Number> &, const Vector<Number> &,
                                    const Range &)>;
    const auto apply = [&](BatchTerm<Number> &term) {
      term.read(src);
      term.apply(weights);
      term.add(dst);
    };
    const Work on_cells = [&](const auto &, auto &, const auto &, const Range &range) {
      for (unsigned int batch = range.first; batch < range.second; ++batch) {
        if (!is_in_set[batch])
          continue;
        cells->reinit(batch);
        if (const Access &access = by_batch[batch]) {
          auto *const values = reinterpret_cast<typename Access::Real *>(cells->values(0));
          access.read(src.begin(), values);
          access.lines_of(dst.begin()).fetch();
          if (by_batch[batch + 1])
            by_batch[batch + 1].lines_of(src.begin()).fetch();
          cells->apply(weights);
          access.add(values, dst.begin());
        } else {
          apply(*cells);
        }
      }
    };
    const auto on_faces = [&](BatchTerm<Number> *term) -> Work {
      return [&apply, term](const auto &, auto &, const auto &, const Range &range) {
        for (unsigned int batch = range.first; batch < range.second && term != nullptr; ++batch) {
          term->reinit(batch);
          apply(*term);
        }
      };
    };
    if (has_faces)
      data.loop(on_cells, on_faces(faces.get()), on_faces(boundary.get()), dst, src);
    else
      data.cell_loop(on_cells, dst, src);
  }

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
      matrices.select({cells->values(0)}, std::move(nodes));
      if (!only_diagonal || !matrices.has_plain_nodes()) {
        matrices.visit_whole(apply, visit);
        continue;
      }
      const auto &geometry = data.get_mapping_info();
      if (!is_uniform || known.size() > most_known || !is_affine(data, batch))
        known.clear();
      auto &diagonal = known[{material_of(data, batch), geometry.cell_data[0].data_index_offsets[batch]}];
      if (diagonal.empty())
        diagonal = matrices.find_diagonal(apply);
      matrices.visit_diagonal(diagonal, visit);
    }
  }

  void visit_faces(const Weights &weights, const bool only_diagonal, const Visitor &visit) const {
    BatchMatrices<Number, n> matrices(space);
    const unsigned int n_inner = data.n_inner_face_batches();
    for (unsigned int batch = 0; batch < n_inner + data.n_boundary_face_batches(); ++batch) {
      BatchTerm<Number> *const term = batch < n_inner ? faces.get() : boundary.get();
      if (term == nullptr)
        continue;
      term->reinit(batch);
      std::vector<Nodes> nodes(data.n_active_entries_per_face_batch(batch));
      std::vector<Wide<Number> *> values;
      for (unsigned int side = 0; side < (batch < n_inner ? 2 : 1); ++side) {
        values.push_back(term->values(side));
        for (unsigned int lane = 0; lane < nodes.size(); ++lane)
          for (const unsigned int node : space.nodes_of(data.get_face_iterator(batch, lane, side == 0).first))
            nodes[lane].push_back(node);
      }
      matrices.select(values, std::move(nodes));
      const auto apply = [&] { term->apply(weights); };
      if (only_diagonal && matrices.has_plain_nodes())
        matrices.visit_diagonal(matrices.find_diagonal(apply), visit);
      else
        matrices.visit_whole(apply, visit);
    }
  }

  const Space &space;
  bool is_uniform = false; ///< Whether equal cells of one material have equal matrices.
  bool has_faces = false;  ///< On any rank.
  MatrixFree<Number> data;
  std::vector<bool> is_in_set;  ///< By batch of cells.
  std::vector<Access> by_batch; ///< And one more. deal.II serves those that have none.
  std::unique_ptr<BatchTerm<Number>> cells, faces, boundary;
  mutable std::array<Vector<Number>, 2> copies;
};

template <typename Number, typename... Arguments>
std::unique_ptr<Operator<Number>> make(const Space &space, const Arguments &...arguments) {
  if (space.n_components() == 1)
    return std::make_unique<SumFactorizedOperator<Number, 1>>(space, arguments...);
  return std::make_unique<SumFactorizedOperator<Number, 3>>(space, arguments...);
}

} // namespace

template <typename Number>
std::unique_ptr<Operator<Number>> make_operator(const Space &space, const Law &law, const CellSet &cells) {
  return make<Number>(space, law, cells);
}

template <typename Number>
std::unique_ptr<Operator<Number>> make_operator(const Space &space, const Kernel &kernel) {
  return make<Number>(space, kernel);
}

template std::unique_ptr<Operator<float>> make_operator(const Space &, const Law &, const CellSet &);
template std::unique_ptr<Operator<double>> make_operator(const Space &, const Law &, const CellSet &);
template std::unique_ptr<Operator<float>> make_operator(const Space &, const Kernel &);
template std::unique_ptr<Operator<double>> make_operator(const Space &, const Kernel &);

} // namespace jiban::hexahedral
