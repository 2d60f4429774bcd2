#pragma once

#include "device/halo.h"
#include "device/plan.h"

namespace jiban::device::JIBAN_BACK_END {

using kernels::Gradients;
using kernels::NodeValues;

/// The cells on the device, for both levels.
struct Cells {
  Cells(Device &device, const Model &model, const CellPlan &plan)
      : chunks(device, plan.chunks), with_ghosts(plan.with_ghosts),
        double_shapes(device, plan.shapes<double>(model)), float_shapes(device, plan.shapes<float>(model)) {}

  template <typename Number>
  const Number *shapes() const {
    if constexpr (std::is_same_v<Number, float>)
      return float_shapes.data();
    else
      return double_shapes.data();
  }

  Buffer<Chunk> chunks;
  std::array<unsigned int, 2> with_ghosts;
  Buffer<double> double_shapes;
  Buffer<float> float_shapes;
};

template <unsigned int n_nodes, typename Number>
struct SharedMemory {
  Vector3<Number> values[nodes_per_chunk + 1];
  Vector3<Number> forces[n_nodes * cells_per_chunk];
};

/// What a thread sees of its cell, and of those that follow it in the further lanes.
template <unsigned int n_nodes, typename Number>
struct CellView {
  unsigned int chunk, place, material;
  const Link *links;
  const Number *shapes;
  SharedMemory<n_nodes, Number> &shared;

  JIBAN_DEVICE Link link(const unsigned int n, const unsigned int lane = 0) const {
    return links[n * cells_per_chunk + lane];
  }

  JIBAN_DEVICE const Vector3<Number> &value(const unsigned int n, const unsigned int lane = 0) const {
    return shared.values[link(n, lane).value];
  }

  JIBAN_DEVICE Vector3<Number> &force(const unsigned int n, const unsigned int lane = 0) const {
    return shared.forces[link(n, lane).force];
  }

  /// Component k % 3 of the gradient of the barycentric coordinate 1 + k / 3.
  JIBAN_DEVICE Number gradient(const unsigned int k, const unsigned int lane) const {
    return shapes[k * cells_per_chunk + lane];
  }

  JIBAN_DEVICE Number volume(const unsigned int lane = 0) const { return shapes[9 * cells_per_chunk + lane]; }

  JIBAN_DEVICE Gradients<Number> gradients() const {
    std::array<Vector3<Number>, 3> g;
    JIBAN_UNROLL
    for (unsigned int k = 0; k < 9; ++k)
      g[k / 3][k % 3] = gradient(k, 0);
    return kernels::all_gradients(g);
  }
};

/// The three phases in which a block of threads deals with a chunk; see plan.h.
///
/// `work(cell)` sets all forces of `Work::width` cells. It is called where `work.reads(material)`, and the
/// forces count where `work.adds(material)`.
template <unsigned int n_nodes, typename Number, typename Source, typename Work>
struct ChunkTask {
  using Shared = SharedMemory<n_nodes, Number>;
  static constexpr unsigned int n_threads = cells_per_chunk / Work::width;

  const Chunk *chunks;
  const Number *shapes;
  const std::size_t *first_node;
  const ChunkNode *nodes;
  const Link *links;
  Nodes<Number> dst;
  Source src;
  Work work;

  JIBAN_DEVICE bool concerns(const unsigned int chunk) const { return work.reads(chunks[chunk].material); }

  JIBAN_DEVICE void load(const unsigned int chunk, const unsigned int thread, const unsigned int stride,
                         Shared &shared) const {
    const ChunkNode *const own = nodes + first_node[chunk];
    const unsigned int count = first_node[chunk + 1] - first_node[chunk];
    for (unsigned int k = thread; k < count; k += stride)
      shared.values[k] = src.get(own[k].node);
    if (thread == 0)
      shared.values[nodes_per_chunk] = {0, 0, 0};
  }

  JIBAN_DEVICE void compute(const unsigned int chunk, const unsigned int thread, const unsigned int stride,
                            Shared &shared) const {
    const Chunk own = chunks[chunk];
    const std::size_t first = std::size_t(chunk) * cells_per_chunk;
    for (unsigned int place = thread * Work::width; place < own.n_cells; place += stride * Work::width) {
      work(CellView<n_nodes, Number>{chunk, place, own.material, links + first * n_nodes + place,
                                     shapes + first * numbers_per_shape + place, shared});
      // A compiler that sees no second round keeps no registers for one.
      if (stride == n_threads)
        break;
    }
  }

  JIBAN_DEVICE void store(const unsigned int chunk, const unsigned int thread, const unsigned int stride,
                          const Shared &shared) const {
    if (!work.adds(chunks[chunk].material))
      return;
    const ChunkNode *const own = nodes + first_node[chunk];
    const unsigned int count = first_node[chunk + 1] - first_node[chunk];
    for (unsigned int k = thread; k < count; k += stride) {
      const ChunkNode node = own[k];
      Vector3<Number> sum = shared.forces[node.begin];
      for (unsigned int j = node.begin + 1; j < node.end; ++j)
        sum = plus(sum, Number(1), shared.forces[j]);
      dst.add_atomically(node.node, sum);
    }
  }
};

/// The nodes of a level on the device, and the loop over its cells. Vectors have room for the ghosts, but
/// outside a loop those mean nothing.
class CellLoop {
public:
  CellLoop(Device &device, const Cells &cells, const Level &level, const NodePlan &plan)
      : device(device), halo(device, level), n_owned_nodes(level.n_owned_nodes), n_nodes(level.n_nodes),
        quadratic(level.nodes_per_cell == 10), cells(cells), first_node(device, plan.first_node),
        nodes(device, plan.nodes), links(device, plan.links) {}

  template <typename Number>
  Field<Number> make_vector() const {
    return {device, 3 * n_owned_nodes, 3 * n_nodes};
  }

  /// What a loop reads beside its vectors.
  template <typename Number>
  std::size_t table_bytes() const {
    return cells.chunks.bytes() + cells.float_shapes.size() * sizeof(Number) + first_node.bytes() +
           nodes.bytes() + links.bytes();
  }

  /// Adds the forces of `work` for the values in `src` to `dst`. If `adds` is false, on all ranks, there are
  /// none.
  template <typename Number, typename Source, typename Work>
  void run(Number *dst, const Source &src, const Work &work, const bool adds = true) {
    const auto run_range = [&](const unsigned int begin, const unsigned int end) {
      quadratic ? launch<10>(begin, end, dst, src, work) : launch<4>(begin, end, dst, src, work);
    };
    if (adds)
      halo.clear(dst);
    halo.update(src, [&] { run_range(0, cells.with_ghosts[0]); });
    run_range(cells.with_ghosts[0], cells.with_ghosts[1]);
    if (adds)
      halo.start_sum(dst);
    run_range(cells.with_ghosts[1], cells.chunks.size());
    if (adds)
      halo.finish_sum(dst);
  }

  Device &device;
  Halo halo;
  const std::size_t n_owned_nodes, n_nodes;
  const bool quadratic;

private:
  template <unsigned int nodes_per_cell, typename Number, typename Source, typename Work>
  void launch(const unsigned int begin, const unsigned int end, Number *dst, const Source &src,
              const Work &work) {
    device.for_each_chunk(begin, end,
                          ChunkTask<nodes_per_cell, Number, Source, Work>{
                              cells.chunks.data(), cells.shapes<Number>(), first_node.data(), nodes.data(),
                              links.data(), Nodes<Number>{dst}, src, work});
  }

  const Cells &cells;
  Buffer<std::size_t> first_node;
  Buffer<ChunkNode> nodes;
  Buffer<Link> links;
};

} // namespace jiban::device::JIBAN_BACK_END
