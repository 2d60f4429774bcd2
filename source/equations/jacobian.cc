#include "equations/jacobian.h"

namespace jiban {

void Jacobian::linearize(const Weights &weights, const Vector<double> &u, const Observer &observe) {
  std::size_t count = 0;
  std::vector<Floats> dense;
  std::vector<Real> sums;
  integrals.for_each_batch(weights, u, [&](const PointSet &set, const PointSet::Batch &cells) {
    const std::size_t per_point = integrals.results.size() * integrals.evaluator.n_inputs();
    dense.assign(per_point * set.n_points(), Floats{});
    integrals.for_each_point(set, cells, [&](const unsigned int lane, const unsigned int q, const At &at) {
      integrals.call(set, cells, lane, q, at, weights, true);
      auto *const entries = reinterpret_cast<float *>(&dense[q * per_point]) + lane;
      const double *const slopes = integrals.slopes.data();
      for (std::size_t k = 0; k < per_point; ++k)
        entries[k * kernels::lanes<double>] = static_cast<float>(slopes[k]);
    });
    // The batches keep their memory from one Jacobian to the next.
    if (count == batches.size())
      batches.push_back({});
    Batch &batch = batches[count++];
    batch.set = &set;
    batch.cells = &cells;
    compress(batch, dense, sums);
    Real measure{};
    for (unsigned int q = 0; q < set.n_points(); ++q)
      measure += set.rule.weights[q] * cells.geometry.shape(q).measure;
    observe(set, cells, sums, measure);
  });
  batches.resize(count);
}

void Jacobian::compress(Batch &batch, const std::vector<Floats> &dense, std::vector<Real> &sums) const {
  const std::size_t n_rows = integrals.results.size(), n_columns = integrals.evaluator.n_inputs(),
                    per_point = n_rows * n_columns, n_points = batch.set->n_points();
  using Flags = decltype(Floats{} != Floats{});
  std::vector<Flags> is_used(per_point), varies(per_point);
  sums.assign(per_point, Real{});
  for (std::size_t q = 0; q < n_points; ++q) {
    const Real weight = batch.set->rule.weights[q] * batch.cells->geometry.shape(q).measure;
    for (std::size_t k = 0; k < per_point; ++k) {
      const Floats entry = dense[q * per_point + k];
      sums[k] += weight * __builtin_convertvector(entry, Real);
      is_used[k] |= entry != 0;
      varies[k] |= entry != dense[k];
    }
  }
  const auto any = [](const Flags &flags) {
    bool found = false;
    for (std::size_t lane = 0; lane < kernels::lanes<double>; ++lane)
      found = found || flags[lane] != 0;
    return found;
  };

  batch.rows.clear();
  batch.columns.clear();
  batch.reads_gradients = batch.tests_gradients = false;
  std::size_t n_values = 0;
  for (std::size_t i = 0; i < n_rows; ++i) {
    Row row{std::uint16_t(i), 0, true};
    for (std::size_t j = 0; j < n_columns; ++j)
      if (any(is_used[i * n_columns + j])) {
        ++row.n_columns;
        row.is_uniform = row.is_uniform && !any(varies[i * n_columns + j]);
        batch.columns.push_back(j);
        batch.reads_gradients = batch.reads_gradients || (j < n_rows && j % 4 > 0);
        batch.tests_gradients = batch.tests_gradients || i % 4 > 0;
      }
    batch.rows.push_back(row);
    n_values += row.n_columns * (row.is_uniform ? 1 : n_points);
  }
  batch.values.clear();
  batch.values.reserve(n_values);
  const std::uint16_t *columns = batch.columns.data();
  for (const Row &row : batch.rows) {
    for (std::size_t q = 0; q < (row.is_uniform ? 1 : n_points); ++q)
      for (unsigned int k = 0; k < row.n_columns; ++k)
        batch.values.push_back(dense[q * per_point + row.index * n_columns + columns[k]]);
    columns += row.n_columns;
  }
}

void Jacobian::apply(const Batch &batch) const {
  PointEvaluator &evaluator = integrals.evaluator;
  evaluator.evaluate(batch.reads_gradients);
  const std::size_t size = batch.set->n_points();
  const std::uint16_t *columns = batch.columns.data();
  const Floats *values = batch.values.data();
  for (const auto [index, n_columns, is_uniform] : batch.rows) {
    const Real *in = evaluator.inputs.data();
    Real *const out = &evaluator.outputs[index * size];
    for (std::size_t q = 0; q < size && (batch.tests_gradients || index % 4 == 0); ++q, ++in) {
      Real sum{};
      for (unsigned int k = 0; k < n_columns; ++k)
        sum += __builtin_convertvector(values[k], Real) * in[columns[k] * size];
      out[q] = sum;
      values += !is_uniform || q + 1 == size ? n_columns : 0;
    }
    columns += n_columns;
  }
  evaluator.integrate(batch.tests_gradients);
}

void Jacobian::multiply(Vector<double> &dst, const Vector<double> &src) const {
  integrals.fields.open(src);
  for (const Batch &batch : batches)
    if (!batch.columns.empty()) {
      integrals.evaluator.select(*batch.set, *batch.cells);
      integrals.evaluator.read();
      apply(batch);
      integrals.evaluator.add();
    }
  integrals.fields.close(dst);
}

class Jacobian::Block : public Operator<double> {
public:
  Block(const Jacobian &whole, const unsigned int field)
      : whole(whole), field(field), member(whole.integrals.fields.members[field]) {}

  unsigned int n_components() const override { return member.n_components(); }
  std::string description() const override { return "a block of a Jacobian"; }
  Partitioner partitioner() const override { return member.space->partitioner(); }
  std::size_t memory_consumption() const override { return 0; }

  void add_product(const Weights & /*weights*/, Vector<double> &dst,
                   const Vector<double> &src) const override {
    Vector<double> all(whole.integrals.fields.layout);
    std::copy(src.begin(), src.end(), all.begin() + member.first_entry);
    whole.multiply(all, all);
    std::transform(dst.begin(), dst.end(), all.begin() + member.first_entry, dst.begin(), std::plus<>());
  }

  void for_each_local_matrix(const Weights & /*weights*/, const MatrixVisitor &visit) const override {
    PointEvaluator &evaluator = whole.integrals.evaluator;
    CellNodes nodes(*member.space);
    std::vector<std::vector<double>> matrices(kernels::lanes<double>);
    for (const Batch &batch : whole.batches) {
      const PointSet &set = *batch.set;
      const std::vector<unsigned int> &cells = batch.cells->cells;
      const std::size_t n = n_components(), n_own = set.own[field].n_nodes,
                        n_outer = set.outer.empty() ? 0 : set.outer[field].n_nodes,
                        size = n * (n_own + n_outer);
      const auto entry = [&](const std::size_t j) -> Real & {
        return j / n < n_own ? evaluator.nodes[field][j % n * n_own + j / n]
                             : evaluator.outer_nodes[field][j % n * n_outer + j / n - n_own];
      };
      evaluator.select(set, *batch.cells);
      for (std::vector<double> &matrix : matrices)
        matrix.resize(size * size);
      for (std::size_t j = 0; j < size; ++j) {
        for (auto *arrays : {&evaluator.nodes, &evaluator.outer_nodes})
          for (std::vector<Real> &array : *arrays)
            std::fill(array.begin(), array.end(), Real{});
        entry(j) += 1;
        whole.apply(batch);
        for (std::size_t i = 0; i < size; ++i)
          for (unsigned int lane = 0; lane < cells.size(); ++lane)
            matrices[lane][i * size + j] = entry(i)[lane];
      }
      for (unsigned int lane = 0; lane < cells.size(); ++lane) {
        kernels::NodeShares shares = nodes.own(cells[lane]);
        for (const FacePiece &piece :
             n_outer > 0 ? face_pieces(member.space->cells()[cells[lane]]) : std::vector<FacePiece>())
          if (piece.kind() == set.piece)
            append_shares(shares, nodes.outer(piece), n_own);
        visit_by_nodes(shares, n_own + n_outer, n, matrices[lane], visit);
      }
    }
  }

private:
  const Jacobian &whole;
  unsigned int field;
  const FieldSet::Member &member;
};

std::unique_ptr<Operator<double>> Jacobian::make_block(const unsigned int field) const {
  return std::make_unique<Block>(*this, field);
}

} // namespace jiban
