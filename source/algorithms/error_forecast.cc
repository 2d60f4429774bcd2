#include "algorithms/error_forecast.h"

#include "base/tasks.h"

#include <cmath>
#include <numeric>
#include <random>

namespace jiban {

namespace {

constexpr std::size_t fits_per_task = 8;

/// Keeps the fit from magnifying rounding errors, where the last steps are nearly dependent.
constexpr double ridge = 1e-9;

/// How much the drive weighs in the fit, against the forces.
constexpr double drive_weight = 0.1;

/// Pieces with different weights leave jumps between them, and in stiff ground those are large forces. So
/// each piece's fit also counts this many average pieces, and departs from the common one only on strong
/// evidence.
constexpr double pooling = 10;

double product(const ErrorForecast::Drive &a, const ErrorForecast::Drive &b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.);
}

template <typename Matrix>
void add_scaled(Matrix &sum, const double factor, const Matrix &term) {
  for (std::size_t i = 0; i < sum.size(); ++i)
    for (std::size_t j = 0; j < sum.size(); ++j)
      sum[i][j] += factor * term[i][j];
}

} // namespace

ErrorForecast::ErrorForecast(const std::size_t size)
    : size(size), n_pieces((size + piece_size - 1) / piece_size), signs(piece_size), grams(n_pieces) {
  std::mt19937 random(piece_size);
  for (float &sign : signs)
    sign = random() % 2 == 0 ? 1 : -1;
}

/// Weight k is for the error k + 1 steps before the one that is fitted. Each error is paired with the drive
/// of the step after it, so that the fit also has to explain the drive that is about to act.
ErrorForecast::Shares ErrorForecast::fit(const Gram &products, const Drive &drive) const {
  const auto next_drive = [&](const unsigned int age) { return age == 0 ? drive : drives[slot(age - 1)]; };
  double of_errors = 0, of_drives = 0;
  for (unsigned int age = 0; age < n_known; ++age) {
    of_errors += products[slot(age)][slot(age)];
    of_drives += product(next_drive(age), next_drive(age));
  }
  const double weight = of_drives > 1e-200 ? drive_weight * of_errors / of_drives : 0;
  const auto entry = [&](const unsigned int a, const unsigned int b) {
    return products[slot(a)][slot(b)] + weight * product(next_drive(a), next_drive(b));
  };

  // Cholesky's method on the normal equations. A column that is zero gets no weight.
  const unsigned int n = n_known - 1;
  Gram lower{};
  Shares shares{}, inverse{};
  for (unsigned int i = 0; i < n; ++i) {
    const auto rest = [&](const double value, const Shares &other, const unsigned int count) {
      return value - std::inner_product(other.begin(), other.begin() + count, lower[i].begin(), 0.);
    };
    for (unsigned int j = 0; j < i; ++j)
      lower[i][j] = rest(entry(i + 1, j + 1), lower[j], j) * inverse[j];
    const double pivot = rest(entry(i + 1, i + 1) + ridge * of_errors / n_known, lower[i], i);
    inverse[i] = pivot > 0 ? 1 / std::sqrt(pivot) : 0;
    shares[i] = rest(entry(i + 1, 0), shares, i) * inverse[i];
  }
  for (unsigned int i = n; i-- > 0;) {
    shares[i] *= inverse[i];
    for (unsigned int j = 0; j < i; ++j)
      shares[j] -= lower[i][j] * shares[i];
  }
  return shares;
}

void ErrorForecast::correct(double *guess, const Drive &drive) const {
  if (n_known < 2)
    return;
  Gram common{};
  for (const Gram &gram : grams)
    add_scaled(common, pooling / n_pieces, gram);
  std::vector<Shares> shares(n_pieces);
  for_ranges(n_pieces, fits_per_task, [&](const std::size_t first, const std::size_t last) {
    for (std::size_t k = first; k < last; ++k) {
      Gram products = common;
      add_scaled(products, 1, grams[k]);
      shares[k] = fit(products, drive);
    }
  });
  add_errors(guess, shares);
}

void ErrorForecast::learn(const double *error, const double *force, const Drive &drive) {
  newest = (newest + 1) % depth;
  n_known = std::min(n_known + 1, depth);
  drives[newest] = drive;
  const std::vector<Shares> products = store(error, force);
  for (std::size_t k = 0; k < n_pieces; ++k)
    for (unsigned int other = 0; other < depth; ++other)
      grams[k][newest][other] = grams[k][other][newest] = products[k][other];
}

} // namespace jiban
