#pragma once

#include <string>
#include <vector>

#include "support/diagnostic.hpp"
#include "worlds/world.hpp"

namespace clew {

/// Gives `world` other endings. A goal is the id of one of its own, or terms joined by commas, which must all
/// hold: `at:ROOM`, `has:THING`, `lacks:THING`, `flag:FLAG`, `noflag:FLAG` or `thingAt:THING:PLACE`.
///
/// If any goal is to win, the world's other endings become losses. A state that is both won and lost is won.
/// Returns false, with errors, if a goal cannot be understood.
[[nodiscard]] bool set_goals(World& world, const std::vector<std::string>& win,
                             const std::vector<std::string>& lose, Diagnostics& diagnostics);

}  // namespace clew
