#include "operators/discontinuous/discontinuous.h"
#include "operators/discontinuous/interior_penalty.h"
#include "operators/model_checks.h"

namespace jiban::discontinuous {

namespace {

template <typename Number, unsigned int n>
class PenaltyOperator : public Operator<Number> {
public:
  PenaltyOperator(const Space &space, const Law &law, const CellSet &set)
      : space(space), law(law), n_own(space.nodes_per_cell()),
        n_outer(n_own / (space.discretization().degree + 1)), batches(make_batches<Number>(space, law, set)),
        kernel(law, space.discretization().degree) {}

  unsigned int n_components() const override { return n; }
  Partitioner partitioner() const override { return space.partitioner(); }
  std::string description() const override { return space.discretization().name() + " by sum factorisation"; }

  void add_product(const Weights &weights, Vector<Number> &dst, const Vector<Number> &src) const override {
    check_vector(dst, partitioner());
    check_vector(src, partitioner());
    assert(&dst != &src && !dst.has_ghost_elements());
    src.update_ghost_values();
    for (const Batch<Number> &batch : batches) {
      const std::size_t n_pieces = weights.stiffness != 0 || weights.damping != 0 ? batch.pieces.size() : 0;
      batch.own.read(src.begin(), kernel.own_values());
      for (std::size_t k = 0; k < n_pieces; ++k)
        batch.pieces[k].outer.read(src.begin(), kernel.outer_values(k));
      for (std::size_t k = 0; k < n_pieces; ++k)
        kernel.prefetcher.add(batch.pieces[k].outer.lines_of(dst.begin()));
      if (const Batch<Number> *const next = &batch + 1; &batch != &batches.back()) {
        kernel.prefetcher.add(next->own.lines_of(src.begin()));
        for (std::size_t k = 0; k < next->pieces.size() && n_pieces > 0; ++k)
          kernel.prefetcher.add(next->pieces[k].outer.lines_of(src.begin()));
      }
      kernel.apply(batch, weights);
      kernel.prefetcher.clear();
      batch.own.add(kernel.own_values(), dst.begin());
      for (std::size_t k = 0; k < n_pieces; ++k)
        batch.pieces[k].outer.add(kernel.outer_values(k), dst.begin());
    }
    dst.compress(dealii::VectorOperation::add);
    src.zero_out_ghost_values();
  }

  using Visitor = typename Operator<Number>::MatrixVisitor;

  void for_each_local_matrix(const Weights &weights, const Visitor &visit) const override {
    CellNodes nodes(space);
    for (const Batch<Number> &batch : batches)
      visit_whole(batch, weights, shares_of(batch, nodes), visit);
  }

  void for_each_diagonal_part(const Weights &weights, const Visitor &visit) const override {
    CellNodes nodes(space);
    std::map<std::vector<Number>, Blocks> known;
    constexpr std::size_t most_known = 256;
    for (const Batch<Number> &batch : batches) {
      const std::vector<LaneShares> lanes = shares_of(batch, nodes);
      if (!std::all_of(lanes.begin(), lanes.end(), is_plain)) {
        visit_whole(batch, weights, lanes, visit);
        continue;
      }
      if (known.size() > most_known || law.uses_position() || !batch.geometry->is_affine())
        known.clear();
      Blocks &blocks = known[key_of(batch)];
      if (blocks.empty())
        blocks = find_blocks(batch, weights);
      for (unsigned int lane = 0; lane < lanes.size(); ++lane)
        for (std::size_t k = 0; k < lanes[lane].size(); ++k)
          for (const kernels::NodeShare &share : lanes[lane][k]) {
            std::array<double, n * n> block;
            for (unsigned int j = 0; j < n * n; ++j)
              block[j] = blocks[first_place(k) + share.place][j][lane];
            visit({&share.node, 1}, block.data());
          }
    }
  }

  std::size_t memory_consumption() const override {
    std::size_t bytes = 0;
    for (const Batch<Number> &batch : batches)
      bytes += batch.memory_consumption();
    return bytes;
  }

private:
  using Real = kernels::Pack<Number>;
  using Blocks = std::vector<std::array<Real, n * n>>; ///< On the diagonal, by place.

  /// Those of the cell, and then those across each piece of the batch. These parts also order the places.
  using LaneShares = std::vector<kernels::NodeShares>;

  std::size_t first_place(const std::size_t part) const {
    return part == 0 ? 0 : n_own + (part - 1) * n_outer;
  }
  unsigned int n_places(const std::size_t part) const { return part == 0 ? n_own : n_outer; }

  /// Entry j of a part, with the components of a place side by side.
  Real &entry(const std::size_t part, const std::size_t j) const {
    return (part == 0 ? kernel.own_values() : kernel.outer_values(part - 1))[j % n * n_places(part) + j / n];
  }

  std::vector<LaneShares> shares_of(const Batch<Number> &batch, CellNodes &nodes) const {
    std::vector<LaneShares> lanes;
    for (const unsigned int cell : batch.cells) {
      LaneShares &shares = lanes.emplace_back(1 + batch.pieces.size());
      shares[0] = nodes.own(cell);
      for (const FacePiece &piece : face_pieces(space.cells()[cell]))
        for (std::size_t k = 0; k < batch.pieces.size(); ++k)
          if (batch.pieces[k].face == piece.face && batch.pieces[k].part == piece.part)
            shares[1 + k] = nodes.outer(piece);
    }
    return lanes;
  }

  /// Whether only the diagonal of the lane's matrix reaches that of the sum.
  static bool is_plain(const LaneShares &shares) {
    std::vector<unsigned int> nodes;
    for (const kernels::NodeShares &part : shares)
      for (const auto &[place, node, weight] : part) {
        if (weight != 1)
          return false;
        nodes.push_back(node);
      }
    std::sort(nodes.begin(), nodes.end());
    return std::adjacent_find(nodes.begin(), nodes.end()) == nodes.end();
  }

  /// Batches of affine cells with equal keys have equal matrices, but for rounding.
  static std::vector<Number> key_of(const Batch<Number> &batch) {
    std::vector<Number> key = {Number(batch.material)};
    const auto append = [&](const Real &numbers) {
      for (unsigned int lane = 0; lane < kernels::lanes<Number>; ++lane) {
        int exponent = 0;
        const double fraction = std::frexp(numbers[lane], &exponent);
        key.push_back(std::ldexp(std::round(0x1p44 * fraction), exponent - 44));
      }
    };
    for (const Real &modulus : {batch.density, batch.lambda, batch.mu, batch.geometry->shapes[0].measure})
      append(modulus);
    for (unsigned int k = 0; k < 9; ++k)
      append(batch.geometry->shapes[0].inverse[k / 3][k % 3]);
    for (const auto &piece : batch.pieces) {
      key.push_back(5 * piece.face + piece.part);
      append(piece.weight);
    }
    return key;
  }

  /// The pieces do not touch each other's outer nodes, so all take a unit vector at once.
  void apply_to_unit(const Batch<Number> &batch, const Weights &weights, const bool is_outer,
                     const std::size_t j) const {
    std::fill_n(kernel.own_values(), n * n_own, Real{});
    std::fill_n(kernel.outer_values(0), batch.pieces.size() * n * n_outer, Real{});
    for (std::size_t part = is_outer ? 1 : 0; part < (is_outer ? 1 + batch.pieces.size() : 1); ++part)
      entry(part, j) += 1;
    kernel.apply(batch, weights);
  }

  Blocks find_blocks(const Batch<Number> &batch, const Weights &weights) const {
    Blocks blocks(first_place(1 + batch.pieces.size()));
    for (const bool is_outer : {false, true})
      for (std::size_t j = 0; j < n * n_places(is_outer); ++j) {
        apply_to_unit(batch, weights, is_outer, j);
        for (std::size_t part = is_outer ? 1 : 0; part < (is_outer ? 1 + batch.pieces.size() : 1); ++part)
          for (unsigned int c = 0; c < n; ++c)
            blocks[first_place(part) + j / n][j % n * n + c] = entry(part, j / n * n + c);
      }
    return blocks;
  }

  void visit_whole(const Batch<Number> &batch, const Weights &weights, const std::vector<LaneShares> &lanes,
                   const Visitor &visit) const {
    // By part: its rows in the columns of the cell, and then in its own.
    const std::size_t own = n * n_own, outer = n * n_outer, n_parts = 1 + batch.pieces.size();
    std::vector<std::vector<Real>> columns(n_parts);
    for (std::size_t j = 0; j < own + outer; ++j) {
      apply_to_unit(batch, weights, j >= own, j < own ? j : j - own);
      for (std::size_t part = j < own ? 0 : 1; part < n_parts; ++part)
        for (std::size_t i = 0; i < n * n_places(part); ++i)
          columns[part].push_back(entry(part, i));
    }
    std::vector<double> matrix;
    for (unsigned int lane = 0; lane < lanes.size(); ++lane)
      for (std::size_t part = 0; part < n_parts; ++part) {
        if (lanes[lane][part].empty())
          continue;
        const std::size_t first = part == 0 ? 0 : own, size = part == 0 ? own : own + outer;
        matrix.assign(size * size, 0);
        const Real *next = columns[part].data();
        for (std::size_t j = 0; j < size; ++j)
          for (std::size_t i = first; i < size; ++i)
            matrix[i * size + j] = matrix[j * size + i] = (*next++)[lane];
        kernels::NodeShares shares = lanes[lane][0];
        if (part > 0)
          append_shares(shares, lanes[lane][part], n_own);
        visit_by_nodes(shares, size / n, n, matrix, visit);
      }
  }

  const Space &space;
  const Law &law;
  unsigned int n_own, n_outer;
  std::vector<Batch<Number>> batches;
  mutable InteriorPenalty<Number, n> kernel;
};

} // namespace

template <typename Number>
std::unique_ptr<Operator<Number>> make_operator(const Space &space, const Law &law, const CellSet &cells) {
  if (space.n_components() == 1)
    return std::make_unique<PenaltyOperator<Number, 1>>(space, law, cells);
  return std::make_unique<PenaltyOperator<Number, 3>>(space, law, cells);
}

template std::unique_ptr<Operator<float>> make_operator(const Space &, const Law &, const CellSet &);
template std::unique_ptr<Operator<double>> make_operator(const Space &, const Law &, const CellSet &);

} // namespace jiban::discontinuous
