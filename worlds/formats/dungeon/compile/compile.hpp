#pragma once

#include "worlds/formats/dungeon/scenario.hpp"
#include "worlds/model/world.hpp"
#include "worlds/source/complaints.hpp"

namespace clew::dungeon {

/// The abstraction that docs/dungeon.md discloses. Each result of a roll or a reveal is an action of its own,
/// with a weight, so that a trace names it and can be replayed.
/// With `complaints`, it throws as SizeLimit::add() does.
[[nodiscard]] World compile(const Scenario& scenario, Complaints* complaints = nullptr);

}  // namespace clew::dungeon
