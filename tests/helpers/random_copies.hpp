#pragma once

#include <cstdint>

#include "worlds/world.hpp"

namespace clew::testing {

/// Rooms in a ring with some more exits, things that multiply as a vault's do, and levers. The last one wins.
[[nodiscard]] World random_world_with_copies(std::uint64_t seed);

}  // namespace clew::testing
