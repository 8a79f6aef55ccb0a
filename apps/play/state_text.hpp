#pragma once

#include <string>
#include <vector>

#include "worlds/model/world.hpp"

namespace clew::play {

/// The names of the things that lie where the player is, and of those that are carried.
[[nodiscard]] std::vector<std::string> things_here(const World& world, const State& state);
[[nodiscard]] std::vector<std::string> things_carried(const World& world, const State& state);

/// A state in lines of plain text, such as "Room: The Hall". It tells what the model knows, which may be more
/// than the prose has told.
[[nodiscard]] std::vector<std::string> state_lines(const World& world, const State& state);

/// Those lines, and then the choices, as one text for a bot.
[[nodiscard]] std::string state_and_choices(const World& world, const State& state);

}  // namespace clew::play
