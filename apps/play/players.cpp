#include "apps/play/players.hpp"

#include <fmt/format.h>

#include "engine/random/dice.hpp"

namespace clew::play {

std::string first_choice_of(const World& world, std::span<const Choice> route) {
  const ActionId action = route.front().action;
  return world.actions[action].automatic ? std::string(kWait) : label_of(world, action);
}

Player solver_player(Solver& solver) {
  return [&solver](const Game& game, const Passages& /*told*/) -> Decision {
    if (!solver.has_a_win_to_look_for())
      return Halt{Halt::Kind::resigned, "the world names no win; give the solver one with --win"};
    const Outlook outlook = solver.best_from(game.state());
    if (outlook.kind == Outlook::Kind::winnable) return first_choice_of(game.world(), outlook.route);
    if (outlook.kind == Outlook::Kind::unwinnable)
      return Halt{Halt::Kind::resigned, "no win is left, so the solver resigns"};
    return Halt{Halt::Kind::no_route,
                fmt::format("the solver's search was stopped by {}", outlook.stopped_by)};
  };
}

Player random_player(std::uint64_t seed) {
  // The game's dice are run 0 of the seed.
  std::vector<std::uint64_t> counters(1);
  Dice(counters).start(seed, 1);
  return [counters](const Game& game, const Passages& /*told*/) mutable -> Decision {
    const Turn turn = turn_at(game.world(), game.state());
    const std::uint64_t picked =
        Dice(counters).roll(0).pick(turn.players.size() + (turn.games.empty() ? 0 : 1));
    return picked < turn.players.size() ? label_of(game.world(), turn.players[picked]) : std::string(kWait);
  };
}

}  // namespace clew::play
