#pragma once

#include "base/portable.h"

#include <array>
#include <cstdint>
#include <cstring>

/// FP21: a float with 12 bits of fraction. Three of them, a node's components, fill 64 bits. It has the range
/// of a float, so vectors need no scaling.
namespace jiban::kernels {

/// Rounds to the nearest. A NaN is not rounded, since the carry would make zero of one whose fraction is all
/// ones, as that of CUDA is.
JIBAN_INLINE std::uint64_t to_fp21(const float value) {
  std::uint32_t bits;
  std::memcpy(&bits, &value, sizeof(bits));
  return ((bits & 0x7fffffff) > 0x7f800000 ? bits | 0x400000 : bits + 0x400) >> 11;
}

/// Reads the lowest 21 bits.
JIBAN_INLINE float from_fp21(const std::uint64_t packed) {
  const std::uint32_t bits = static_cast<std::uint32_t>(packed) << 11;
  float value;
  std::memcpy(&value, &bits, sizeof(value));
  return value;
}

JIBAN_INLINE std::uint64_t pack_node(const float x, const float y, const float z) {
  return to_fp21(x) | to_fp21(y) << 21 | to_fp21(z) << 42;
}

JIBAN_INLINE std::array<float, 3> unpack_node(const std::uint64_t packed) {
  return {from_fp21(packed), from_fp21(packed >> 21), from_fp21(packed >> 42)};
}

/// FP16, for magnitudes below 65504. Those below its normal range may become zero.
JIBAN_INLINE std::uint16_t to_fp16(const float value) {
  const float shifted = value * 0x1p-112F;
  std::uint32_t bits;
  std::memcpy(&bits, &shifted, sizeof(bits));
  return (bits >> 16 & 0x8000) | ((bits + 0x1000) >> 13 & 0x7fff);
}

JIBAN_INLINE float from_fp16(const std::uint16_t packed) {
  const std::uint32_t bits = (packed & 0x8000U) << 16 | (packed & 0x7fffU) << 13;
  float shifted;
  std::memcpy(&shifted, &bits, sizeof(shifted));
  return shifted * 0x1p112F;
}

} // namespace jiban::kernels
