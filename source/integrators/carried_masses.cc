#include "integrators/carried_masses.h"

#include <jiban/base/error.h>
#include <jiban/base/text.h>

#include <deal.II/lac/full_matrix.h>

namespace jiban {

namespace {

/// A body whose load on a node cancels still needs a part of its mass, for tilting.
constexpr double least_claim = 0.05;

template <typename Rows>
float inner(const Rows &a, const Rows &b) {
  const Rows all = a * b;
  const kernels::Slot<float> half =
      __builtin_shufflevector(all, all, 0, 1, 2, 3) + __builtin_shufflevector(all, all, 4, 5, 6, 7);
  return (half[0] + half[2]) + (half[1] + half[3]);
}

template <typename Rows, std::size_t n>
void multiply(Rows &result, const std::array<Rows, n> &matrix, const Rows &vector) {
  Rows sum{};
  for (unsigned int k = 0; k < n; ++k)
    sum += vector[k] * matrix[k];
  result = sum;
}

} // namespace

CarriedMasses::CarriedMasses(const std::vector<const Tangent *> &tangents, const Vector<float> &inverse,
                             const double unit) {
  Vector<float> ghosted(inverse.get_partitioner());
  ghosted.copy_locally_owned_data_from(inverse);
  ghosted.update_ghost_values();
  // Until the end, a body's `gain` is its mass.
  for (const Tangent *tangent : tangents) {
    const unsigned int n = tangent->rows_per_body, first = riders.size();
    if (n > most_rows)
      throw InputError(
          concat("Explicit steps take a tangent's bodies with up to ", most_rows, " rows each."));
    riders.resize(first + tangent->restriction.n_rows / n, Rider{});
    groups.push_back({&tangent->restriction, n, first, riders.size()});
    has_ghosts = has_ghosts || tangent->restriction.has_ghosts;
    for (const auto &[row, column, value] : tangent->matrix({1, 0, 0})) {
      if (row / n != column / n)
        throw InputError("The mass of a tangent couples two bodies. Raise its rows_per_body.");
      riders[first + row / n].gain[row % n][column % n] += value / unit;
    }
    std::vector<std::map<unsigned int, std::array<float, most_rows>>> terms(riders.size() - first);
    for (const auto &[row, column, value] : tangent->restriction.terms)
      if (riders[first + row / n].gain[row % n][row % n] > 0)
        terms[row / n][column][row % n] += value;
    for (std::size_t b = 0; b < terms.size(); ++b) {
      riders[first + b].first = supports.size();
      for (const auto &[entry, column] : terms[b]) {
        supports.push_back({entry, ghosted.local_element(entry)});
        std::memcpy(&columns.emplace_back(), column.data(), sizeof(Rows));
      }
      riders[first + b].end = supports.size();
    }
  }

  std::vector<Rows> motions(riders.size(), Rows{});
  for (std::size_t b = 0; b < riders.size(); ++b)
    for (std::size_t s = riders[b].first; s < riders[b].end; ++s)
      motions[b] += columns[s];
  sum_shared(motions);
  std::vector<double> claims(supports.size());
  Vector<double> totals(inverse.get_partitioner());
  for (std::size_t b = 0; b < riders.size(); ++b)
    for (std::size_t s = riders[b].first; s < riders[b].end; ++s) {
      Rows load, own;
      multiply(load, riders[b].gain, motions[b]);
      multiply(own, riders[b].gain, columns[s]);
      totals.local_element(supports[s].entry) += claims[s] =
          std::abs(inner(columns[s], load)) + 1e-30 +
          least_claim * std::sqrt(std::abs(double(inner(columns[s], own)) * inner(motions[b], load)));
    }
  totals.compress(dealii::VectorOperation::add);
  totals.update_ghost_values();

  std::array<std::vector<Rows>, most_rows> compliances;
  for (unsigned int k = 0; k < most_rows; ++k) {
    compliances[k].assign(riders.size(), Rows{});
    for (std::size_t b = 0; b < riders.size(); ++b)
      for (std::size_t s = riders[b].first; s < riders[b].end; ++s)
        compliances[k][b] +=
            float(columns[s][k] * supports[s].inverse * totals.local_element(supports[s].entry) / claims[s]) *
            columns[s];
    sum_shared(compliances[k]);
  }

  dealii::FullMatrix<double> mass(most_rows), compliance(mass), system(mass), gain(mass);
  for (std::size_t b = 0; b < riders.size(); ++b) {
    for (unsigned int i = 0; i < most_rows; ++i)
      for (unsigned int j = 0; j < most_rows; ++j) {
        mass(i, j) = riders[b].gain[i][j];
        compliance(i, j) = compliances[i][b][j];
      }
    mass.mmult(system, compliance);
    system.diagadd(1);
    system.gauss_jordan();
    system.mmult(gain, mass);
    for (unsigned int i = 0; i < most_rows; ++i)
      for (unsigned int j = 0; j < most_rows; ++j)
        riders[b].gain[i][j] = (gain(i, j) + gain(j, i)) / 2;
  }
}

void CarriedMasses::sum_shared(std::vector<Rows> &values) const {
  for (const auto &[restriction, n, first, end] : groups)
    if (!restriction->shared.empty()) {
      Restriction::Values rows(restriction->n_rows);
      for (const auto &neighbour : restriction->shared)
        for (const unsigned int row : neighbour.second)
          rows[row] = values[first + row / n][row % n];
      restriction->sum_shared(rows);
      for (const auto &neighbour : restriction->shared)
        for (const unsigned int row : neighbour.second)
          values[first + row / n][row % n] = rows[row];
    }
}

CarriedMasses::Selection CarriedMasses::select(Vector<float> &marks) const {
  const auto mark_of = [&](const std::size_t s) -> float & {
    return marks.local_element(supports[s].entry / 3 * 3);
  };
  std::vector<Rows> counts(riders.size(), Rows{});
  marks.update_ghost_values();
  for (std::size_t b = 0; b < riders.size(); ++b)
    for (std::size_t s = riders[b].first; s < riders[b].end; ++s)
      counts[b] += mark_of(s);
  marks.zero_out_ghost_values();
  sum_shared(counts);
  Selection selection;
  for (std::size_t b = 0; b < riders.size(); ++b) {
    selection.push_back(inner(counts[b], counts[b]) > 0);
    for (std::size_t s = riders[b].first; s < riders[b].end && selection[b]; ++s)
      mark_of(s) += 1;
  }
  marks.compress(dealii::VectorOperation::add);
  return selection;
}

std::vector<std::pair<const Restriction *, Triplets>>
CarriedMasses::matrices(const Selection *selection) const {
  std::vector<std::pair<const Restriction *, Triplets>> result;
  for (const auto &[restriction, n, first, end] : groups) {
    Triplets &entries = result.emplace_back(restriction, Triplets()).second;
    for (unsigned int row = 0; row < n * (end - first); ++row)
      for (unsigned int k = 0; k < n && (selection == nullptr || (*selection)[first + row / n]); ++k)
        entries.push_back({row, row - row % n + k, -riders[first + row / n].gain[row % n][k]});
  }
  return result;
}

template <bool is_divided>
void CarriedMasses::subtract(Vector<float> &vector, const Selection *selection) const {
  const auto for_each_rider = [&](const auto &work) {
    for (std::size_t b = 0; b < riders.size(); ++b)
      if (selection == nullptr || (*selection)[b])
        work(b, riders[b]);
  };
  float *const x = vector.begin();
  std::vector<Rows> motions(riders.size(), Rows{});
  if (has_ghosts)
    vector.update_ghost_values();
  for_each_rider([&](const std::size_t b, const Rider &rider) {
    Rows sum{};
    for (std::size_t s = rider.first; s < rider.end; ++s)
      sum += (is_divided ? 1 : supports[s].inverse) * x[supports[s].entry] * columns[s];
    motions[b] = sum;
  });
  if (has_ghosts)
    vector.zero_out_ghost_values();
  sum_shared(motions);
  for_each_rider([&](const std::size_t b, const Rider &rider) {
    Rows force;
    multiply(force, rider.gain, motions[b]);
    for (std::size_t s = rider.first; s < rider.end; ++s)
      x[supports[s].entry] -= (is_divided ? supports[s].inverse : 1) * inner(columns[s], force);
  });
  if (has_ghosts)
    vector.compress(dealii::VectorOperation::add);
}

template void CarriedMasses::subtract<false>(Vector<float> &, const Selection *) const;
template void CarriedMasses::subtract<true>(Vector<float> &, const Selection *) const;

} // namespace jiban
