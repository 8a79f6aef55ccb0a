#pragma once

// Whose move it is, and the dice.
//
// The game moves for as long as the player has no move. Where both have one, a roll by their weights says who
// goes, and the player may also wait. So every route of the model can come up, and "can be won" is true of
// play if it is read as "with some rolls".

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "worlds/model/world.hpp"

namespace clew::play {

/// The choice that lets the game move.
inline constexpr std::string_view kWait = "(wait)";

/// The actions that can change a state. An ending has none.
struct Turn {
  std::vector<ActionId> players;
  std::vector<ActionId> games;
};

[[nodiscard]] Turn turn_at(const World& world, const State& state);

/// Whether no play ever takes `action`, though a check does.
[[nodiscard]] bool is_only_for_checks(const Action& action);

/// The label of `action`, as it is printed and typed.
[[nodiscard]] std::string label_of(const World& world, ActionId action);

/// What a player is offered: the moves that change something or only have something to tell, then kWait.
[[nodiscard]] std::vector<std::string> choices_at(const World& world, const State& state);

/// The luck of one game. It depends on the seed and the moves alone. A copy rolls the same.
class GameDice {
 public:
  GameDice(const World& world, std::uint64_t seed);

  /// The state after `action`, as it turns out. The steps that ran are appended to `ran`.
  [[nodiscard]] State after(ActionId action, const State& state, std::vector<const Step*>* ran = nullptr);

  /// Calls `take` for each move of the game's, until the player is to be asked. `take` brings `state` up to
  /// date, and returns whether to go on. If `is_awaited`, the first move is the game's for certain.
  void let_game_move(const State& state, bool is_awaited, const std::function<bool(ActionId)>& take);

 private:
  const World* world_;
  std::vector<std::uint64_t> counters_;
};

}  // namespace clew::play
