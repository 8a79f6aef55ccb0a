#pragma once

#include <cstdint>

#include "worlds/world.hpp"

namespace clew::testing {

/// A Living Dungeon scenario of a few cards, small enough for the oracle, and seldom sound.
[[nodiscard]] World random_scenario(std::uint64_t seed);

}  // namespace clew::testing
