#pragma once

// The checks of gates and of cards, with the words for how a scenario fails them.

#include "worlds/model/world.hpp"

namespace clew::dungeon {

/// Each gate that is added to it must have one way, whose first test is of its room, and need just that room.
[[nodiscard]] OwnCheck check_of_gates();
[[nodiscard]] OwnCheck check_of_cards(std::vector<FeatureId> cards);

}  // namespace clew::dungeon
