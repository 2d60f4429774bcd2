#pragma once

#include "algorithms/error_forecast.h"
#include "base/loops.h"
#include "base/tasks.h"

namespace jiban::kernels {

/// The loops of the forecast on threads. A piece stays in the cache from one loop to the next.
class ThreadedForecast final : public ErrorForecast {
public:
  explicit ThreadedForecast(const std::size_t size)
      : ErrorForecast(size), errors(depth * size), sketches(n_pieces * depth * sketch_size) {}

  void add_errors(double *guess, const std::vector<Shares> &shares) const override {
    for_each_piece([&](const std::size_t k, const std::size_t length) {
      const auto error = [&](const unsigned int age) {
        return &errors[k * depth * piece_size + slot(age) * length];
      };
      for (unsigned int age = 0; age + 1 < n_known; age += 4)
        for_entries(0, length,
                    [x = guess + k * piece_size, a = error(age), b = error(age + 1), c = error(age + 2),
                     d = error(age + 3), p = shares[k][age], q = shares[k][age + 1], r = shares[k][age + 2],
                     s = shares[k][age + 3]](const std::size_t i) {
                      x[i] += p * a[i] + q * b[i] + r * c[i] + s * d[i];
                    });
    });
  }

  std::vector<Shares> store(const double *error, const double *force) override {
    std::vector<Shares> products(n_pieces);
    for_each_piece([&](const std::size_t k, const std::size_t length) {
      std::copy_n(error + k * piece_size, length, &errors[k * depth * piece_size + newest * length]);
      float *const all = &sketches[k * depth * sketch_size], *const sketch = all + newest * sketch_size;
      std::fill_n(sketch, sketch_size, 0);
      for (std::size_t begin = 0; begin < length; begin += sketch_size)
        for_entries(0, std::min(sketch_size, length - begin),
                    [sketch, sign = &signs[begin], f = force + k * piece_size + begin](const std::size_t i) {
                      sketch[i] += sign[i] * float(f[i]);
                    });
      for (unsigned int age = 0; age < n_known; ++age)
        products[k][slot(age)] =
            sum_over(0, sketch_size, [sketch, old = all + slot(age) * sketch_size](const std::size_t i) {
              return double(sketch[i]) * old[i];
            });
    });
    return products;
  }

private:
  template <typename Work>
  void for_each_piece(const Work &work) const {
    constexpr std::size_t pieces_per_task = 2;
    for_ranges(n_pieces, pieces_per_task, [&](const std::size_t first, const std::size_t last) {
      for (std::size_t k = first; k < last; ++k)
        work(k, std::min(piece_size, size - k * piece_size));
    });
  }

  std::vector<float> errors, sketches; ///< By piece, slot and entry.
};

} // namespace jiban::kernels
