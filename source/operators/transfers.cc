#include "operators/transfers.h"

#include "operators/coarsening.h"
#include "operators/point_geometry.h"

#include <jiban/base/error.h>

#include <deal.II/dofs/dof_accessor.h>
#include <deal.II/numerics/rtree.h>

namespace jiban {

namespace {

/// Between two degrees on the same hexahedra, by sum factorisation. One of its cells serves each fine node.
class DegreeTransfer : public Transfer {
public:
  DegreeTransfer(const Space &fine, const Space &coarse)
      : n(fine.n_components()), up(lagrange_table<float>(lobatto_nodes(coarse.discretization().degree),
                                                         lobatto_nodes(fine.discretization().degree))),
        down(up.transposed()), values(std::size_t(n) * fine.nodes_per_cell()), scratch(values) {
    std::vector<kernels::NodeShares> served(fine.cells().size());
    for_each_free_node(fine, [&](const unsigned int cell, const unsigned int i, const unsigned int node) {
      served[cell].push_back({i, node, 1});
    });
    auto on_fine = access_maker<float>(fine), on_coarse = access_maker<float>(coarse);
    for (const auto &cells : form_batches(fine, kernels::lanes<float>, [](unsigned int) { return 0; })) {
      std::array<std::vector<std::optional<kernels::NodeShares>>, 2> shares;
      for (auto &lanes : shares)
        lanes.resize(kernels::lanes<float>, kernels::NodeShares());
      for (unsigned int lane = 0; lane < cells.size(); ++lane) {
        shares[0][lane] = std::move(served[cells[lane]]);
        shares[1][lane] = CellNodes(coarse).own(cells[lane]);
      }
      batches.push_back({on_fine.make(shares[0], fine.nodes_per_cell()),
                         on_coarse.make(shares[1], coarse.nodes_per_cell())});
    }
  }

  void prolongate_and_add(Vector<float> &fine, const Vector<float> &coarse) const override {
    coarse.update_ghost_values();
    for (const auto &[on_fine, on_coarse] : batches)
      carry(on_coarse, coarse, up, on_fine, fine);
    coarse.zero_out_ghost_values();
  }

  void restrict_to(Vector<float> &coarse, const Vector<float> &fine) const override {
    coarse = 0;
    for (const auto &[on_fine, on_coarse] : batches)
      carry(on_fine, fine, down, on_coarse, coarse);
    coarse.compress(dealii::VectorOperation::add);
  }

private:
  using Access = kernels::LaneAccess<float>;

  void carry(const Access &from, const Vector<float> &src, const kernels::LineTable<float> &table,
             const Access &to, Vector<float> &dst) const {
    const unsigned int rows = table.rows, columns = table.columns;
    from.read(src.begin(), values.data());
    kernels::sweep(table, 1, n * columns * columns, values.data(), scratch.data());
    kernels::sweep(table, rows, n * columns, scratch.data(), values.data());
    kernels::sweep(table, rows * rows, n, values.data(), scratch.data());
    to.add(scratch.data(), dst.begin());
  }

  unsigned int n;
  kernels::LineTable<float> up, down;
  std::vector<std::array<Access, 2>> batches; ///< On the fine space and on the coarse one.
  mutable std::vector<Access::Real> values, scratch;
};

template <unsigned int n>
class SparseTransfer : public Transfer {
public:
  /// The shares' coarse nodes are local to `layout`, which may have other ghosts than the coarse vectors.
  SparseTransfer(std::vector<Share> shares, const Partitioner &layout)
      : shares(std::move(shares)), copy(layout) {}

  void prolongate_and_add(Vector<float> &fine, const Vector<float> &coarse) const override {
    std::copy(coarse.begin(), coarse.end(), copy.begin());
    copy.update_ghost_values();
    for (const auto &[to, from, weight] : shares)
      for (unsigned int c = 0; c < n; ++c)
        fine.local_element(n * to + c) += weight * copy.local_element(n * from + c);
    copy.zero_out_ghost_values();
  }

  void restrict_to(Vector<float> &coarse, const Vector<float> &fine) const override {
    std::fill(copy.begin(), copy.end(), 0);
    for (const auto &[from, to, weight] : shares)
      for (unsigned int c = 0; c < n; ++c)
        copy.local_element(n * to + c) += weight * fine.local_element(n * from + c);
    copy.compress(dealii::VectorOperation::add);
    std::copy(copy.begin(), copy.end(), coarse.begin());
  }

private:
  std::vector<Share> shares;
  mutable Vector<float> copy;
};

std::unique_ptr<Transfer> make_sparse_transfer(const Space &fine, std::vector<Share> shares,
                                               const Partitioner &layout) {
  if (fine.n_components() == 1)
    return std::make_unique<SparseTransfer<1>>(std::move(shares), layout);
  return std::make_unique<SparseTransfer<3>>(std::move(shares), layout);
}

/// A discontinuous cell has the nodes of the continuous one.
std::unique_ptr<Transfer> make_continuity_transfer(const Space &fine, const Space &coarse) {
  std::vector<Share> shares;
  for_each_free_node(fine, [&](const unsigned int cell, const unsigned int i, const unsigned int node) {
    coarse.for_each_share(coarse.nodes(cell)[i], [&](const unsigned int parent, const double weight) {
      shares.push_back({node, parent, float(weight)});
    });
  });
  return make_sparse_transfer(fine, std::move(shares), coarse.partitioner());
}

} // namespace

void for_each_free_node(const Space &space,
                        const std::function<void(unsigned int, unsigned int, unsigned int)> &visit) {
  std::vector<bool> done(space.n_owned_nodes());
  for (unsigned int cell = 0; cell < space.cells().size(); ++cell)
    for (unsigned int i = 0; i < space.nodes_per_cell(); ++i)
      if (const unsigned int node = space.nodes(cell)[i]; node < done.size() && !done[node]) {
        done[node] = true;
        visit(cell, i, node);
      }
}

std::unique_ptr<Transfer> make_nested_transfer(const Space &fine, const Space &coarse) {
  if (fine.discretization().element == Element::discontinuous_hexahedron)
    return make_continuity_transfer(fine, coarse);
  if (&fine.dof_handler().get_triangulation() != &coarse.dof_handler().get_triangulation())
    return make_mesh_transfer(fine, coarse);
  return std::make_unique<DegreeTransfer>(fine, coarse);
}

std::unique_ptr<Transfer> make_background_transfer(const Space &fine, const Space &coarse) {
  std::vector<Space::Cell> cells;
  std::vector<std::pair<dealii::BoundingBox<3>, unsigned int>> boxes;
  for (const auto &cell : coarse.dof_handler().active_cell_iterators())
    if (!cell->is_artificial()) {
      boxes.emplace_back(cell->bounding_box(), cells.size());
      cells.push_back(cell);
    }
  const auto tree = dealii::pack_rtree(boxes);

  std::vector<Share> shares;
  bool lost = false;
  for_each_free_node(fine, [&](const unsigned int cell, const unsigned int i, const unsigned int node) {
    const dealii::Point<3> position = fine.position(fine.cells()[cell], i);
    const auto box = tree.qbegin(
        boost::geometry::index::nearest(0.999 * position + 0.001 * fine.cells()[cell]->center(), 1));
    const dealii::Point<3> unit =
        box == tree.qend() ? dealii::Point<3>(9, 9, 9) : box->first.real_to_unit(position);
    if (!dealii::GeometryInfo<3>::is_inside_unit_cell(unit, 0.5)) {
      lost = true;
      return;
    }
    add_shares(node, coarse, cells[box->second], unit, shares);
  });
  if (dealii::Utilities::MPI::max(lost ? 1 : 0, fine.communicator()) == 1)
    throw InputError("The background mesh does not hold every cell on the rank that owns it.");
  return make_point_transfer(fine, coarse, std::move(shares));
}

void add_shares(const unsigned int node, const Space &coarse, const Space::Cell &cell,
                const dealii::Point<3> &unit, std::vector<Share> &shares) {
  const unsigned int n = coarse.n_components();
  const auto dofs = coarse.first_dofs(cell);
  for (unsigned int j = 0; j < dofs.size(); ++j)
    if (const double value = coarse.scalar_element().shape_value(j, unit); std::abs(value) > 1e-8) {
      if (const auto *parents = coarse.affine_constraints().get_constraint_entries(dofs[j]))
        for (const auto &[parent, weight] : *parents)
          shares.push_back({node, parent / n, float(weight * value)});
      else
        shares.push_back({node, dofs[j] / n, float(value)});
    }
}

std::unique_ptr<Transfer> make_point_transfer(const Space &fine, const Space &coarse,
                                              std::vector<Share> shares) {
  const unsigned int n = fine.n_components();
  const dealii::IndexSet &owned = coarse.dof_handler().locally_owned_dofs();
  std::set<dealii::types::global_dof_index> foreign;
  for (const Share &share : shares)
    for (unsigned int c = 0; c < n && !owned.is_element(n * share.coarse); ++c)
      foreign.insert(n * share.coarse + c);
  dealii::IndexSet ghosts(owned.size());
  ghosts.add_indices(foreign.begin(), foreign.end());
  const auto layout =
      std::make_shared<dealii::Utilities::MPI::Partitioner>(owned, ghosts, fine.communicator());
  for (Share &share : shares)
    share.coarse = layout->global_to_local(n * share.coarse) / n;
  return make_sparse_transfer(fine, std::move(shares), layout);
}

} // namespace jiban
