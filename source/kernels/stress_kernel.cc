#include "kernels/stress_kernel.h"

#include "kernels/cell_arithmetic.h"

namespace jiban::kernels {

namespace {

using Real = Pack<double>;
constexpr unsigned int packs_per_block = points_per_block / lanes<double>;
using Blocks = std::array<TensorBlock, 4 / packs_per_block>;

/// A component at Gauss point q of all cells of a batch.
JIBAN_INLINE Real &at(Blocks &blocks, const unsigned int q, const unsigned int component) {
  return reinterpret_cast<Real *>(blocks[q / packs_per_block][component].data())[q % packs_per_block];
}

JIBAN_INLINE Blocks to_blocks(const VertexTensors<Real> &field) {
  Blocks blocks;
  JIBAN_UNROLL
  for (unsigned int q = 0; q < 4; ++q) {
    JIBAN_UNROLL
    for (unsigned int c = 0; c < 6; ++c)
      at(blocks, q, c) = field[q][c];
  }
  return blocks;
}

template <unsigned int n_nodes>
struct PlainCell {
  JIBAN_INLINE VertexTensors<Real> strains(const NodeValues<Real, n_nodes> &u) const {
    return gauss_strains<n_nodes>(u, g, averaged[0] != 0, averaged);
  }

  JIBAN_INLINE NodeValues<Real, n_nodes> forces(const VertexTensors<Real> &stresses) const {
    return gauss_forces<n_nodes>(stresses, g, averaged[0] != 0, averaged, volume);
  }

  Gradients<Real> g;
  Real averaged, volume;
};

/// The same in an absorbing layer.
template <unsigned int n_nodes>
struct StretchedCell {
  VertexTensors<Real> strains(const NodeValues<Real, n_nodes> &u) const {
    ByAxis<4> d{};
    JIBAN_UNROLL
    for (unsigned int k = 0; k < 36; ++k) {
      const unsigned int v = k / 9, w = (v + 1 + k / 3 % 3) % 4, c = k % 3;
      const Real along = edge_derivative<n_nodes>(u, v, w, c);
      for (unsigned int axis = 0; axis < 3; ++axis)
        d[axis][v][c] += along * cell.g[w][axis];
    }
    for (auto &along_axis : d)
      blend(along_axis, gauss_own, gauss_all);
    stretch(block, false, d[0].data());
    VertexTensors<Real> field;
    for (unsigned int q = 0; q < 4; ++q)
      for (unsigned int i = 0; i < 3; ++i) {
        field[q][i] = d[i][q][i];
        field[q][3 + i] = d[i][q][(i + 1) % 3] + d[(i + 1) % 3][q][i];
      }
    average_traces(field, cell.averaged);
    return field;
  }

  NodeValues<Real, n_nodes> forces(VertexTensors<Real> stresses) const {
    average_traces(stresses, cell.averaged);
    blend(stresses, cell.volume * (gauss_own / 4), cell.volume * (gauss_all / 4));
    ByAxis<n_nodes> f{};
    JIBAN_UNROLL
    for (unsigned int k = 0; k < 36; ++k) {
      const unsigned int axis = k / 12, v = k / 3 % 4, w = (v + 1 + k % 3) % 4;
      const Vector3<Real> traction = row_of(stresses[v], axis);
      for (unsigned int c = 0; c < 3; ++c)
        add_along_edge<n_nodes>(traction[c] * cell.g[w][axis], v, w, c, f[axis]);
    }
    stretch(block, true, f[0].data());
    return sum_of_axes<n_nodes>(f);
  }

  const PlainCell<n_nodes> &cell;
  const Stretch &stretch;
  std::size_t block;
};

} // namespace

StressKernel::StressKernel(const CellList &cells, const std::vector<std::vector<unsigned int>> &groups,
                           const std::function<double(unsigned int)> &averaged)
    : quadratic(cells.nodes_per_cell == 10), chunks(cells, groups, lanes<double>, cell_in_lane),
      batches(cell_in_lane.size() / lanes<double>, Batch{}) {
  for (std::size_t i = 0; i < cell_in_lane.size(); ++i)
    if (cell_in_lane[i] != none) {
      const CellShape shape = cells.shape(cell_in_lane[i]);
      Batch &batch = batches[i / lanes<double>];
      for (unsigned int k = 0; k < 9; ++k)
        batch.gradients[k / 3][k % 3][i % lanes<double>] = shape.gradients[k / 3][k % 3];
      batch.volume[i % lanes<double>] = shape.volume;
      batch.averaged[i % lanes<double>] = averaged(cell_in_lane[i]);
    }
}

void StressKernel::integrate(const Stage stage, double *force, const double *displacement, const Law &law,
                             const Stretch &stretch) const {
  const auto respond = [&](const std::size_t batch, const auto &u, const auto &cell) {
    const Blocks strains = to_blocks(cell.strains(u));
    Blocks stresses;
    for (unsigned int b = 0; b < blocks_per_batch; ++b)
      law(batch * blocks_per_batch + b, strains[b], stresses[b]);

    VertexTensors<Real> field;
    JIBAN_UNROLL
    for (unsigned int q = 0; q < 4; ++q) {
      JIBAN_UNROLL
      for (unsigned int c = 0; c < 6; ++c)
        field[q][c] = at(stresses, q, c);
    }
    return cell.forces(field);
  };
  const auto apply = [&](const auto n_nodes) {
    using Values = NodeValues<Real, n_nodes>;
    const auto cell_of = [&](const std::size_t batch) {
      const auto &[gradients, volume, averaged] = batches[batch];
      return PlainCell<n_nodes>{all_gradients(gradients), averaged, volume};
    };
    if (stretch)
      chunks.apply<n_nodes, 3>(stage, force, displacement, [&](const std::size_t batch, const Values &u) {
        return respond(batch, u, StretchedCell<n_nodes>{cell_of(batch), stretch, batch * blocks_per_batch});
      });
    else
      chunks.apply<n_nodes, 3>(stage, force, displacement, [&](const std::size_t batch, const Values &u) {
        return respond(batch, u, cell_of(batch));
      });
  };
  if (quadratic)
    apply(std::integral_constant<unsigned int, 10>());
  else
    apply(std::integral_constant<unsigned int, 4>());
}

void StressKernel::read(const Stage stage, const double *displacement, const Reader &reader) const {
  const auto work = [&](const std::size_t batch, const auto &u) {
    const auto &[gradients, volume, averaged] = batches[batch];
    const Blocks strains = to_blocks(gauss_strains<std::tuple_size_v<std::decay_t<decltype(u)>>>(
        u, all_gradients(gradients), averaged[0] != 0, averaged));
    for (unsigned int b = 0; b < blocks_per_batch; ++b)
      reader(batch * blocks_per_batch + b, strains[b]);
  };
  if (quadratic)
    chunks.read<10>(stage, displacement, work);
  else
    chunks.read<4>(stage, displacement, work);
}

} // namespace jiban::kernels
