#pragma once

#include <array>

namespace jiban {

/// Laws with a history see this many material points at once, so that their loops vectorise.
constexpr unsigned int points_per_block = 16;

/// A symmetric tensor at each point of a block, as `[component][point]` with the components xx, yy, zz,
/// xy, yz, xz. Strains hold the engineering shear strains, twice the tensor's values, in the last three.
struct alignas(64) TensorBlock : std::array<std::array<double, points_per_block>, 6> {};

} // namespace jiban
