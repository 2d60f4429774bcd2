#pragma once

#include <array>
#include <cstdint>

namespace jiban {

/// The place of a point on Morton's space-filling curve, for coordinates of up to 21 bits.
inline std::uint64_t morton_key(const std::array<int, 3> &point) {
  std::uint64_t key = 0;
  for (unsigned int axis = 0; axis < 3; ++axis) {
    std::uint64_t bits = point[axis] & 0x1fffff;
    bits = (bits | bits << 32) & 0x1f00000000ffff;
    bits = (bits | bits << 16) & 0x1f0000ff0000ff;
    bits = (bits | bits << 8) & 0x100f00f00f00f00f;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3;
    key |= ((bits | bits << 2) & 0x1249249249249249) << axis;
  }
  return key;
}

} // namespace jiban
