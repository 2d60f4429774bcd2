#pragma once

#include <array>
#include <cstdint>
#include <utility>

#if defined(__AVX__)
#include <immintrin.h>
#endif

namespace jiban::kernels {

/// How many cells the kernels work on at once: a full vector register, and never fewer than four,
/// which the compiler spreads over the registers that it has.
template <typename Number>
constexpr unsigned int lanes =
#if defined(__AVX512F__)
    64 / sizeof(Number);
#elif defined(__AVX__)
    32 / sizeof(Number);
#else
    4;
#endif

template <typename Number, unsigned int width>
struct PackType {
  using type [[gnu::vector_size(width * sizeof(Number))]] = Number;
};

/// One number per lane, with the usual arithmetic.
template <typename Number, unsigned int width = lanes<Number>>
using Pack = typename PackType<Number, width>::type;

/// The three components of a node and one of padding, so that a node moves in a single load or store.
template <typename Number>
using Slot = Pack<Number, 4>;

namespace internal {

// The shuffles of a 4 x 4 transposition, repeated in each group of four lanes.
template <unsigned int offset, typename P, std::size_t... i>
inline P interleave_singles(const P a, const P b, std::index_sequence<i...>) {
  return __builtin_shufflevector(a, b, (i / 4 * 4 + offset + i % 4 / 2 + i % 2 * sizeof...(i))...);
}

template <unsigned int offset, typename P, std::size_t... i>
inline P interleave_pairs(const P a, const P b, std::index_sequence<i...>) {
  return __builtin_shufflevector(a, b, (i / 4 * 4 + offset + i % 2 + i % 4 / 2 * sizeof...(i))...);
}

template <typename P>
inline std::array<P, 4> transpose(const P a, const P b, const P c, const P d) {
  constexpr auto all = std::make_index_sequence<sizeof(P) / sizeof(a[0])>();
  const P ab_low = interleave_singles<0>(a, b, all), ab_high = interleave_singles<2>(a, b, all);
  const P cd_low = interleave_singles<0>(c, d, all), cd_high = interleave_singles<2>(c, d, all);
  return {interleave_pairs<0>(ab_low, cd_low, all), interleave_pairs<2>(ab_low, cd_low, all),
          interleave_pairs<0>(ab_high, cd_high, all), interleave_pairs<2>(ab_high, cd_high, all)};
}

/// Four numbers anywhere in an array.
template <typename Number>
struct [[gnu::packed]] LooseSlot {
  Slot<Number> values;
};

// The slots of lanes 0, 4, 8, ... side by side. Inserting straight from memory spares the shuffle port.
template <typename Number, typename Offset>
inline Pack<Number> load_slots(const Number *buffer, const Offset *offsets) {
  const auto slot = [&](const unsigned int i) -> Slot<Number> {
    return reinterpret_cast<const LooseSlot<Number> *>(buffer + offsets[4 * i])->values;
  };
  if constexpr (lanes<Number> == 4) {
    return slot(0);
  } else {
#if defined(__AVX512F__)
    if constexpr (lanes<Number> == 8) {
      return _mm512_mask_broadcast_f64x4(_mm512_castpd256_pd512(slot(0)), 0xf0, slot(1));
    } else {
      __m512 result = _mm512_castps128_ps512(slot(0));
      result = _mm512_mask_broadcast_f32x4(result, 0x00f0, slot(1));
      result = _mm512_mask_broadcast_f32x4(result, 0x0f00, slot(2));
      return _mm512_mask_broadcast_f32x4(result, 0xf000, slot(3));
    }
#elif defined(__AVX__)
    return _mm256_insertf128_ps(_mm256_castps128_ps256(slot(0)), slot(1), 1);
#endif
  }
}

template <typename Number, typename Offset, std::size_t... i>
inline void add_to_slots(const Pack<Number> values, Number *buffer, const Offset *offsets,
                         std::index_sequence<i...>) {
  ((reinterpret_cast<LooseSlot<Number> *>(buffer + offsets[4 * i])->values +=
    __builtin_shufflevector(values, values, 4 * i, 4 * i + 1, 4 * i + 2, 4 * i + 3)),
   ...);
}

} // namespace internal

/// Reads four numbers in a row for each lane, at offsets that count numbers.
template <typename Number, typename Offset>
[[gnu::always_inline]] inline std::array<Pack<Number>, 4> gather_four(const Number *buffer,
                                                                      const Offset *offsets) {
  using internal::load_slots;
  return internal::transpose(load_slots(buffer, offsets), load_slots(buffer, offsets + 1),
                             load_slots(buffer, offsets + 2), load_slots(buffer, offsets + 3));
}

/// The transpose of gather_four(). The rows of two lanes may overlap.
template <typename Number, typename Offset>
[[gnu::always_inline]] inline void scatter_four(const std::array<Pack<Number>, 4> &values, Number *buffer,
                                                const Offset *offsets) {
  const auto rows = internal::transpose(values[0], values[1], values[2], values[3]);
#pragma GCC unroll 4
  for (unsigned int i = 0; i < 4; ++i)
    internal::add_to_slots<Number>(rows[i], buffer, offsets + i,
                                   std::make_index_sequence<lanes<Number> / 4>());
}

/// Reads one node per lane from a buffer of slots.
template <typename Number>
[[gnu::always_inline]] inline std::array<Pack<Number>, 3> gather(const Number *buffer,
                                                                 const std::uint16_t *offsets) {
  const auto rows = gather_four(buffer, offsets);
  return {rows[0], rows[1], rows[2]};
}

/// The transpose of gather(). What lands in the padding means nothing.
template <typename Number>
[[gnu::always_inline]] inline void scatter_add(const std::array<Pack<Number>, 3> &values, Number *buffer,
                                               const std::uint16_t *offsets) {
  scatter_four<Number>({values[0], values[1], values[2], values[2]}, buffer, offsets);
}

/// Reads four nodes from a buffer in which `stride` vectors have their slots side by side. Each group of four
/// lanes gets the nodes of another vector.
template <unsigned int stride, typename Number>
[[gnu::always_inline]] inline std::array<Pack<Number>, 3> gather_side_by_side(const Number *buffer,
                                                                              const std::uint16_t *offsets) {
  const auto node = [&](const unsigned int i) {
    return *reinterpret_cast<const Pack<Number> *>(buffer + stride * std::size_t(offsets[i]));
  };
  const auto rows = internal::transpose(node(0), node(1), node(2), node(3));
  return {rows[0], rows[1], rows[2]};
}

/// The transpose of gather_side_by_side().
template <unsigned int stride, typename Number>
[[gnu::always_inline]] inline void scatter_side_by_side(const std::array<Pack<Number>, 3> &values,
                                                        Number *buffer, const std::uint16_t *offsets) {
  const auto rows = internal::transpose(values[0], values[1], values[2], values[2]);
#pragma GCC unroll 4
  for (unsigned int i = 0; i < 4; ++i)
    *reinterpret_cast<Pack<Number> *>(buffer + stride * std::size_t(offsets[i])) += rows[i];
}

/// Four lanes of a pack, in each group of four.
[[gnu::always_inline]] inline Pack<float> repeat_four(const Pack<float> &values, const unsigned int first) {
  const Slot<float> four = reinterpret_cast<const Slot<float> *>(&values)[first / 4];
#if defined(__AVX512F__)
  return _mm512_maskz_broadcast_f32x4(0xffff, four);
#elif defined(__AVX__)
  return _mm256_set_m128(four, four);
#else
  return four;
#endif
}

} // namespace jiban::kernels
