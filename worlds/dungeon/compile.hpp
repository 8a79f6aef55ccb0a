#pragma once

#include "worlds/dungeon/scenario.hpp"
#include "worlds/model.hpp"

namespace clew::dungeon {

/// The abstraction that docs/dungeon.md discloses. Each result of a roll or a reveal is an action of its own,
/// with a weight, so that a trace names it and can be replayed.
[[nodiscard]] Model compile(const Scenario& scenario);

}  // namespace clew::dungeon
