#pragma once

// That every game can end may be shown without counting life. It is enough that from every state, some way
// leads to an ending or to a loss of life, with no healing on it: such ways, one after another, use the life
// up. So too for rounds.

#include <optional>

#include "worlds/model/world.hpp"

namespace clew {

/// A model that can always be won only if `world` has no state from which it cannot end. `free` is `world`
/// without its limits, and unsliced. Nothing unless the first test of `limit` holds at an end of a counter's
/// range.
[[nodiscard]] std::optional<World> wearing_down(World free, const Ending& limit);

}  // namespace clew
