#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace jiban::running {

/// One variable at the points of a block, which are processed together.
constexpr std::size_t n_lanes = 16;
template <typename Number>
struct alignas(n_lanes * sizeof(Number)) Lanes : std::array<Number, n_lanes> {};
using Floats = Lanes<float>;
using Doubles = Lanes<double>;
using Shorts = Lanes<std::uint16_t>;

/// Calls `body(lane)` for all lanes, as vector instructions.
template <typename Body>
[[gnu::always_inline]] inline void for_lanes(const Body &body) {
#pragma omp simd
  for (std::size_t lane = 0; lane < n_lanes; ++lane)
    body(lane);
}

/// The maximum by value, which vectorises where the references of std::max do not.
template <typename Number>
Number larger(const Number a, const Number b) {
  return a > b ? a : b;
}

} // namespace jiban::running
