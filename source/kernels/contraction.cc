#include "kernels/contraction.h"

#include "base/portable.h"

#include <algorithm>
#include <cmath>

namespace jiban::kernels {

namespace {

/// Longer lines take plain loops.
constexpr unsigned int longest_unrolled = 10;

template <typename Real, typename Number>
struct Contraction {
  const LineTable<Number> &table;
  std::size_t before, after;
  const Real *in;
  Strides from;
  Real *out;
  Strides to;

  template <typename Work>
  JIBAN_INLINE void for_each_line(const Work &work) const {
    const std::size_t count = before, in_jump = from.jump, out_jump = to.jump;
    const Real *x = in;
    Real *y = out;
    for (std::size_t k = after; k > 0; --k, x += in_jump, y += out_jump)
      for (std::size_t i = 0; i < count; ++i)
        work(x + i, y + i);
  }

  template <bool adds>
  JIBAN_INLINE static void put(Real &place, const Real &value) {
    place = adds ? place + value : value;
  }

  template <bool adds, unsigned int n, int parity>
  [[gnu::noinline]] void by_halves() const {
    constexpr unsigned int half = n / 2, with_middle = (n + 1) / 2;
    std::array<Number, with_middle * with_middle> even, odd;
    std::copy_n(table.even.begin(), even.size(), even.begin());
    std::copy_n(table.odd.begin(), odd.size(), odd.begin());
    for_each_line([&, a = std::size_t(from.step), b = std::size_t(to.step)](const Real *x, Real *y) {
      std::array<Real, with_middle> sums, differences;
      JIBAN_UNROLL
      for (unsigned int k = 0; k < half; ++k) {
        sums[k] = x[k * a] + x[(n - 1 - k) * a];
        differences[k] = x[k * a] - x[(n - 1 - k) * a];
      }
      if constexpr (half < with_middle)
        sums[half] = x[half * a];
      JIBAN_UNROLL
      for (unsigned int r = 0; r < with_middle; ++r) {
        Real first = even[r * with_middle] * sums[0], second = odd[r * with_middle] * differences[0];
        JIBAN_UNROLL
        for (unsigned int k = 1; k < with_middle; ++k) {
          first += even[r * with_middle + k] * sums[k];
          if (k < half)
            second += odd[r * with_middle + k] * differences[k];
        }
        put<adds>(y[r * b], r < half ? first + second : parity > 0 ? first : second);
        if (r < half)
          put<adds>(y[(n - 1 - r) * b], parity > 0 ? first - second : second - first);
      }
    });
  }

  /// Without `n_rows`, the table tells.
  template <bool adds, unsigned int n, unsigned int n_rows>
  [[gnu::noinline]] void unrolled() const {
    std::array<Number, n * n_rows> copy;
    std::copy_n(table.values.begin(), copy.size(), copy.begin());
    for_each_line([m = n_rows > 0 ? copy.data() : table.values.data(),
                   rows = n_rows > 0 ? n_rows : table.rows, a = std::size_t(from.step),
                   b = std::size_t(to.step)](const Real *x, Real *y) {
      std::array<Real, n> line;
      JIBAN_UNROLL
      for (unsigned int k = 0; k < n; ++k)
        line[k] = x[k * a];
      for (std::size_t r = 0; r < (n_rows > 0 ? n_rows : rows); ++r) {
        Real sum = m[r * n] * line[0];
        JIBAN_UNROLL
        for (unsigned int k = 1; k < n; ++k)
          sum += m[r * n + k] * line[k];
        put<adds>(y[r * b], sum);
      }
    });
  }

  template <bool adds>
  void plain() const {
    for_each_line([&](const Real *x, Real *y) {
      for (std::size_t r = 0, n = table.columns; r < table.rows; ++r) {
        const Number *const row = &table.values[r * n];
        // Two sums hide each other's latency.
        Real first = n % 2 == 1 ? row[n - 1] * x[(n - 1) * from.step] : Real{}, second{};
        for (std::size_t k = 0; k + 1 < n; k += 2) {
          first += row[k] * x[k * from.step];
          second += row[k + 1] * x[(k + 1) * from.step];
        }
        put<adds>(y[r * to.step], first + second);
      }
    });
  }

  template <bool adds, unsigned int n = 1>
  JIBAN_INLINE void dispatch() const {
    if constexpr (n > longest_unrolled) {
      plain<adds>();
    } else if (table.columns != n) {
      dispatch<adds, n + 1>();
    } else if constexpr (n == 1 || std::is_arithmetic_v<Real>) {
      unrolled<adds, n, 0>();
    } else if (table.parity != 0) {
      table.parity > 0 ? by_halves<adds, n, 1>() : by_halves<adds, n, -1>();
    } else if (table.rows == 4) {
      // They are the values and the derivatives at both ends.
      unrolled<adds, n, 4>();
    } else {
      if constexpr (n < 6)
        if (table.rows == n + 1)
          return unrolled<adds, n, n + 1>();
      unrolled<adds, n, 0>();
    }
  }
};

} // namespace

template <typename Number>
LineTable<Number>::LineTable(const unsigned int rows, const unsigned int columns,
                             const std::vector<double> &entries)
    : rows(rows), columns(columns), values(entries.begin(), entries.end()) {
  for (const int sign : {1, -1})
    if (rows == columns &&
        std::equal(entries.begin(), entries.end(), entries.rbegin(), [&](const double a, const double b) {
          return std::abs(a - sign * b) < 1e-12 * (1 + std::abs(a));
        }))
      parity = sign;
  for (unsigned int r = 0; parity != 0 && 2 * r < rows; ++r)
    for (unsigned int k = 0; 2 * k < rows; ++k) {
      const double near = entries[r * rows + k], far = entries[r * rows + rows - 1 - k];
      even.push_back((near + far) / 2);
      odd.push_back((near - far) / 2);
    }
}

template <typename Number>
LineTable<Number> LineTable<Number>::transposed() const {
  std::vector<double> entries;
  for (unsigned int k = 0; k < values.size(); ++k)
    entries.push_back(values[k % rows * columns + k / rows]);
  return {columns, rows, entries};
}

template <bool adds, typename Real, typename Number>
void contract(const LineTable<Number> &table, const unsigned int before, const unsigned int after,
              const Real *in, const Strides from, Real *out, const Strides to) {
  Contraction<Real, Number>{table, before, after, in, from, out, to}.template dispatch<adds>();
}

template struct LineTable<float>;
template struct LineTable<double>;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define JIBAN_INSTANTIATE(Real, Number)                                                                      \
  template void contract<false>(const LineTable<Number> &, unsigned int, unsigned int, const Real *,         \
                                Strides, Real *, Strides);                                                   \
  template void contract<true>(const LineTable<Number> &, unsigned int, unsigned int, const Real *, Strides, \
                               Real *, Strides);
// NOLINTEND(bugprone-macro-parentheses)

JIBAN_INSTANTIATE(double, double)
JIBAN_INSTANTIATE(Pack<double>, double)
JIBAN_INSTANTIATE(Pack<float>, float)
#undef JIBAN_INSTANTIATE

} // namespace jiban::kernels
