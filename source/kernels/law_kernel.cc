#include "kernels/law_kernel.h"

#include <algorithm>

namespace jiban::kernels {

namespace {

/// A quantity at point q of all cells of a batch.
template <typename Number>
JIBAN_INLINE Pack<Number> &at(std::array<Number, LawBlock<Number>::capacity> &row, const unsigned int q) {
  return reinterpret_cast<Pack<Number> *>(row.data())[q];
}

template <unsigned int value>
using Constant = std::integral_constant<unsigned int, value>;

} // namespace

template <typename Number>
LawKernel<Number>::LawKernel(const CellList &cells, const std::vector<std::vector<unsigned int>> &groups,
                             const Law &law, const std::vector<RulePoint> &mass_rule,
                             const std::function<Material(unsigned int)> &factors)
    : law(law), quadratic(cells.nodes_per_cell == 10), chunks(cells, groups, lanes<Number>, cell_in_lane),
      batches(cell_in_lane.size() / lanes<Number>, Batch{}), materials(batches.size()),
      vertices(law.uses_position() ? batches.size() : 0) {
  for (const auto &[l, weight] : mass_rule) {
    MassPoint &point = mass_points.emplace_back();
    point.weight = weight;
    for (unsigned int v = 0; v < 4; ++v) {
      point.barycentric[v] = l[v];
      point.shape_values[v] = quadratic ? l[v] * (2 * l[v] - 1) : l[v];
      for (unsigned int w = 0; w < v; ++w)
        point.shape_values[edge_node(v, w)] = 4 * l[v] * l[w];
    }
  }

  std::vector<unsigned int> material_of(cells.size());
  for (unsigned int material = 0; material < groups.size(); ++material)
    for (const unsigned int cell : groups[material])
      material_of[cell] = material;

  for (std::size_t i = 0; i < cell_in_lane.size(); ++i) {
    // A spare lane takes the first one's place, where the law is sure to be defined, but has no volume.
    const std::size_t batch = i / lanes<Number>, lane = i % lanes<Number>;
    const unsigned int cell = cell_in_lane[cell_in_lane[i] == none ? i - lane : i];
    const CellShape shape = cells.shape(cell);
    materials[batch] = material_of[cell];
    const double volume = cell_in_lane[i] == none ? 0 : shape.volume;
    batches[batch].mass_volume[lane] = volume * factors(cell).density;
    batches[batch].flux_volume[lane] = volume * factors(cell).mu;
    for (unsigned int k = 0; k < 9; ++k)
      batches[batch].gradients[k / 3][k % 3][lane] = shape.gradients[k / 3][k % 3];
    for (unsigned int k = 0; k < 12 && !vertices.empty(); ++k)
      vertices[batch][k / 3][k % 3][lane] = shape.vertices[k / 3][k % 3];
  }
}

template <typename Number>
void LawKernel<Number>::place(const std::size_t batch, const std::array<Number, 4> &barycentric,
                              const unsigned int q, LawBlock<Number> &block) const {
  for (unsigned int axis = 0; axis < 3 && !vertices.empty(); ++axis) {
    Real sum{};
    for (unsigned int v = 0; v < 4; ++v)
      sum += barycentric[v] * vertices[batch][v][axis];
    at(block.positions[axis], q) = sum;
  }
}

template <typename Number>
template <unsigned int n_nodes, unsigned int n>
void LawKernel<Number>::add_mass_term(const std::size_t batch, const Number factor,
                                      const NodeValues<Real, n_nodes> &u, LawBlock<Number> &block,
                                      NodeValues<Real, n_nodes> &f) const {
  constexpr std::size_t per_block = LawBlock<Number>::capacity / lanes<Number>;
  for (std::size_t first = 0; first < mass_points.size(); first += per_block) {
    const unsigned int count = std::min(per_block, mass_points.size() - first);
    for (unsigned int q = 0; q < count; ++q) {
      const MassPoint &point = mass_points[first + q];
      place(batch, point.barycentric, q, block);
      for (unsigned int c = 0; c < n; ++c) {
        Real sum{};
        for (unsigned int i = 0; i < n_nodes; ++i)
          sum += point.shape_values[i] * u[i][c];
        at(block.values[c], q) = sum;
      }
    }
    block.size = count * lanes<Number>;
    law.mass(block, factor);
    for (unsigned int q = 0; q < count; ++q)
      for (unsigned int c = 0; c < n; ++c) {
        const Real amount =
            mass_points[first + q].weight * batches[batch].mass_volume * at(block.values[c], q);
        for (unsigned int i = 0; i < n_nodes; ++i)
          f[i][c] += mass_points[first + q].shape_values[i] * amount;
      }
  }
}

template <typename Number>
template <unsigned int n_nodes, unsigned int n>
void LawKernel<Number>::add_flux_term(const std::size_t batch, const Number factor,
                                      const NodeValues<Real, n_nodes> &u, LawBlock<Number> &block,
                                      NodeValues<Real, n_nodes> &f) const {
  const Gradients<Real> g = all_gradients(batches[batch].gradients);
  const auto own = Number(gauss_own), all = Number(gauss_all);
  for (unsigned int q = 0; q < 4; ++q) {
    std::array<Number, 4> barycentric = {all, all, all, all};
    barycentric[q] += own;
    place(batch, barycentric, q, block);
  }

  for (unsigned int c = 0; c < n; ++c) {
    NodeValues<Real, 4> field{};
    JIBAN_UNROLL
    for (unsigned int k = 0; k < 12; ++k) {
      const unsigned int v = k / 3, w = (v + 1 + k % 3) % 4;
      const Real slope = edge_derivative<n_nodes>(u, v, w, c);
      for (unsigned int axis = 0; axis < 3; ++axis)
        field[v][axis] += slope * g[w][axis];
    }
    blend(field, own, all);
    for (unsigned int k = 0; k < 12; ++k)
      at(block.gradients[3 * c + k % 3], k / 3) = field[k / 3][k % 3];
  }
  block.size = 4 * lanes<Number>;
  law.flux(block, factor);

  const Real weight = batches[batch].flux_volume / 4;
  for (unsigned int c = 0; c < n; ++c) {
    NodeValues<Real, 4> field;
    for (unsigned int k = 0; k < 12; ++k)
      field[k / 3][k % 3] = at(block.gradients[3 * c + k % 3], k / 3);
    blend(field, weight * own, weight * all);
    JIBAN_UNROLL
    for (unsigned int k = 0; k < 12; ++k) {
      const unsigned int v = k / 3, w = (v + 1 + k % 3) % 4;
      add_along_edge<n_nodes>(field[v][0] * g[w][0] + field[v][1] * g[w][1] + field[v][2] * g[w][2], v, w, c,
                              f);
    }
  }
}

template <typename Number>
template <unsigned int n_nodes, unsigned int n>
auto LawKernel<Number>::forces(const std::size_t batch, const Weights &weights,
                               const NodeValues<Real, n_nodes> &u, LawBlock<Number> &block) const
    -> NodeValues<Real, n_nodes> {
  block.material = materials[batch];
  const Weights own = law.fold_damping(weights, block.material);
  NodeValues<Real, n_nodes> f{};
  if (own.mass != 0)
    add_mass_term<n_nodes, n>(batch, own.mass, u, block, f);
  if (own.stiffness != 0)
    add_flux_term<n_nodes, n>(batch, own.stiffness, u, block, f);
  return f;
}

template <typename Number>
template <typename Work>
void LawKernel<Number>::dispatch(const Work &work) const {
  const auto with_nodes = [&](const auto n_nodes) {
    if (law.n_components() == 1)
      work(n_nodes, Constant<1>());
    else
      work(n_nodes, Constant<3>());
  };
  if (quadratic)
    with_nodes(Constant<10>());
  else
    with_nodes(Constant<4>());
}

template <typename Number>
void LawKernel<Number>::add_product(const Stage stage, const Weights &weights, Number *dst,
                                    const Number *src) const {
  dispatch([&](const auto nodes, const auto components) {
    constexpr unsigned int n_nodes = decltype(nodes)::value, n = decltype(components)::value;
    chunks.apply<n_nodes, n>(stage, dst, src,
                             [&](const std::size_t batch, const NodeValues<Real, n_nodes> &u) {
                               LawBlock<Number> block;
                               return forces<n_nodes, n>(batch, weights, u, block);
                             });
  });
}

template <typename Number>
void LawKernel<Number>::for_each_matrix(const Weights &weights, const MatrixVisitor &visit) const {
  LawBlock<Number> block;
  dispatch([&](const auto nodes, const auto components) {
    constexpr unsigned int n_nodes = decltype(nodes)::value, n = decltype(components)::value;
    visit_cell_matrices<n_nodes, n, Number>(cell_in_lane, visit,
                                            [&](const std::size_t batch, const NodeValues<Real, n_nodes> &u) {
                                              return forces<n_nodes, n>(batch, weights, u, block);
                                            });
  });
}

template <typename Number>
std::size_t LawKernel<Number>::memory_consumption() const {
  return chunks.memory_consumption() + batches.size() * (sizeof(Batch) + sizeof(materials[0])) +
         vertices.size() * sizeof(vertices[0]) + cell_in_lane.capacity() * sizeof(cell_in_lane[0]);
}

template class LawKernel<float>;
template class LawKernel<double>;

} // namespace jiban::kernels
