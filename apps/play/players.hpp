#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>

#include "apps/play/game.hpp"
#include "apps/play/score.hpp"
#include "apps/play/solver.hpp"
#include "worlds/model/world.hpp"

namespace clew::play {

/// One of choices_at(), or why there is none.
using Decision = std::variant<std::string, Halt>;

/// Is asked only while some move changes something. `told` is what the game has told since it was last asked.
using Player = std::function<Decision(const Game& game, const Passages& told)>;

/// The choice that begins a route, which must not be empty.
[[nodiscard]] std::string first_choice_of(const World& world, std::span<const Choice> route);

/// Follows the best win that is known, and looks for another whenever the dice lead off it. It hopes for the
/// best rolls, and does not weigh the odds. `solver` must outlive it.
[[nodiscard]] Player solver_player(Solver& solver);

/// Picks evenly among the choices that change something.
[[nodiscard]] Player random_player(std::uint64_t seed);

}  // namespace clew::play
