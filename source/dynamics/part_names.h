#pragma once

namespace jiban {

/// The names by which checkpoints know the parts of the ground.
constexpr const char *yielding_part = "yielding soil", *elastic_part = "elastic soil", *sides_part = "sides",
                     *absorbing_part = "absorbing layers";

} // namespace jiban
