#include "equations/gmres.h"

#include "parallel/vector_operations.h"

namespace jiban {

namespace {

constexpr unsigned int restart_length = 60, most_iterations = 3000;

/// What a whole restart must at least leave of the residual.
constexpr double least_gain = 0.9;

} // namespace

double scaled_norm(const Vector<double> &vector, const Vector<double> &scales) {
  return std::sqrt(sum_entries(vector, [x = vector.begin(), s = scales.begin()](const std::size_t i) {
    return s[i] * x[i] * s[i] * x[i];
  }));
}

Gmres::Outcome Gmres::solve(Vector<double> &x, const Vector<double> &b, const Map &matrix,
                            const Map &preconditioner, const Vector<double> &scales, const double target) {
  const auto at = [&](std::vector<Vector<double>> &vectors, const std::size_t k) -> Vector<double> & {
    vectors.reserve(restart_length + 1);
    return k < vectors.size() ? vectors[k] : vectors.emplace_back(b.get_partitioner());
  };
  const auto scale = [s = scales.begin()](Vector<double> &vector) {
    for_each_entry(vector, [s, y = vector.begin()](const std::size_t i) { y[i] *= s[i]; });
  };
  set_zero(x);
  Vector<double> unscaled(b);
  Outcome outcome{0, scaled_norm(b, scales)};
  for (double before = HUGE_VAL; outcome.residual > target && outcome.residual < least_gain * before &&
                                 outcome.iterations < most_iterations;) {
    Vector<double> &first = at(basis, 0);
    if (outcome.iterations > 0)
      matrix(first, x);
    else
      set_zero(first);
    combine(first, b, -1, first);
    scale(first);
    before = outcome.residual = norm(first);
    assign(first, 1 / before, first);

    // Givens' rotations keep the Hessenberg matrix triangular.
    std::vector<std::vector<double>> columns;
    std::vector<std::array<double, 2>> rotations;
    std::vector<double> load = {before};
    for (std::size_t j = 0; j < restart_length && outcome.residual > target; ++j, ++outcome.iterations) {
      for_each_entry(unscaled, [to = unscaled.begin(), from = basis[j].begin(),
                                s = scales.begin()](const std::size_t i) { to[i] = from[i] / s[i]; });
      preconditioner(at(directions, j), unscaled);
      Vector<double> &next = at(basis, j + 1);
      matrix(next, directions[j]);
      scale(next);
      std::vector<double> column(j + 1);
      for (std::size_t k = 0; k <= j; ++k)
        add(next, -(column[k] = dot(next, basis[k])), basis[k]);
      const double length = norm(next);
      assign(next, length > 0 ? 1 / length : 0, next);
      for (std::size_t k = 0; k < j; ++k) {
        const auto [cosine, sine] = rotations[k];
        column[k] = cosine * column[k] +
                    sine * std::exchange(column[k + 1], cosine * column[k + 1] - sine * column[k]);
      }
      const double pivot = std::hypot(column[j], length);
      if (!(pivot > 0 && pivot < HUGE_VAL))
        break;
      rotations.push_back({column[j] / pivot, length / pivot});
      column[j] = pivot;
      columns.push_back(std::move(column));
      load.push_back(-rotations[j][1] * load[j]);
      load[j] *= rotations[j][0];
      outcome.residual = std::abs(load[j + 1]);
    }
    for (std::size_t j = columns.size(); j-- > 0;) {
      const double amount = load[j] / columns[j][j];
      add(x, amount, directions[j]);
      for (std::size_t k = 0; k < j; ++k)
        load[k] -= amount * columns[j][k];
    }
  }
  return outcome;
}

} // namespace jiban
