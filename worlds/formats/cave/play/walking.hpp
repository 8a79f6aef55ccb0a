#pragma once

#include <string_view>

#include "worlds/formats/cave/play/dwarves.hpp"
#include "worlds/formats/cave/play/playthrough.hpp"

namespace clew::cave {

/// Takes the model's action for a motion, or for `back` the one that retraces the player's last. It never
/// ends in a pit, since the dwarves have their turn before that is rolled. Returns false if there is no such
/// way.
bool walk(Playthrough& play, const Dwarves& dwarves, std::string_view motion);

}  // namespace clew::cave
