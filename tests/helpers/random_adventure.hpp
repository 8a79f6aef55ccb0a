#pragma once

#include <cstdint>

#include "worlds/world.hpp"

namespace clew::testing {

/// A small game with all that the reductions feed on: free walks and one-way exits, things to take, drop and
/// use up, switches, clutter, losses and chance. The same seed gives the same model.
World random_adventure(std::uint64_t seed);

}  // namespace clew::testing
