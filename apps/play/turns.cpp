#include "apps/play/turns.hpp"

#include <algorithm>

#include "engine/random/dice.hpp"
#include "support/text.hpp"
#include "worlds/model/building.hpp"
#include "worlds/model/interpreter.hpp"
#include "worlds/model/moves_file.hpp"

namespace clew::play {
namespace {

/// Rules that never come to rest must not keep the player from saving or leaving.
constexpr int kMostGameMovesInARow = 1000;

template <class Weighted>
std::uint64_t weight_at(const Weighted& option, const State& state) {
  return option.weight_from ? state[*option.weight_from] : option.weight;
}

bool tells(const Action& action, const State& state) {
  const Case* taken = case_taken(action, state);
  return taken != nullptr && std::ranges::any_of(taken->outcomes, [](const Outcome& outcome) {
           return std::ranges::count(outcome.steps, Step::Kind::say, &Step::kind) > 0;
         });
}

}  // namespace

bool is_only_for_checks(const Action& action) { return action.weight == 0 && !action.weight_from; }

Turn turn_at(const World& world, const State& state) {
  Turn turn;
  if (ending_of(world, state) != nullptr) return turn;
  for (const ActionId id : world.actions.ids()) {
    const Action& action = world.actions[id];
    if (is_only_for_checks(action) || !changes_state(world, id, state)) continue;
    if (!action.automatic) turn.players.push_back(id);
    if (action.automatic && weight_at(action, state) > 0) turn.games.push_back(id);
  }
  return turn;
}

std::string label_of(const World& world, ActionId action) { return printable(world.actions[action].label); }

std::vector<std::string> choices_at(const World& world, const State& state) {
  std::vector<std::string> choices;
  if (ending_of(world, state) != nullptr) return choices;
  const Turn turn = turn_at(world, state);
  // A parser has a reply to everything, and a world that has no things has nothing to look at.
  const bool lists_talk = !world.front_end && std::ranges::any_of(world.variables, &Variable::is_thing);
  for (const ActionId id : world.actions.ids()) {
    const Action& action = world.actions[id];
    if (!std::ranges::binary_search(turn.players, id) &&
        !(lists_talk && !action.automatic && tells(action, state)))
      continue;
    std::string label = label_of(world, id);
    if (std::ranges::count(choices, label) == 0) choices.push_back(std::move(label));
  }
  if (!turn.games.empty()) choices.emplace_back(kWait);
  return choices;
}

GameDice::GameDice(const World& world, std::uint64_t seed) : world_(&world), counters_(1) {
  for (const Action& action : world.actions)
    counters_.resize(std::max(counters_.size(), std::size_t{action.die} + 1));
  Dice(counters_).start(seed, 0);
}

State GameDice::after(ActionId action, const State& state, std::vector<const Step*>* ran) {
  const Case* taken = case_taken(world_->actions[action], state);
  if (taken == nullptr) return state;
  const Roll roll = taken->outcomes.size() > 1 ? Dice(counters_).roll(world_->actions[action].die) : Roll(0);
  const auto weight = [&](const Outcome& outcome) { return weight_at(outcome, state); };
  if (std::ranges::none_of(taken->outcomes, weight)) return state;
  return state_after(*world_, roll.for_outcome().pick_among(taken->outcomes, weight), state, ran);
}

void GameDice::let_game_move(const State& state, bool is_awaited, const std::function<bool(ActionId)>& take) {
  const auto& actions = world_->actions;
  const auto may_move = [&](const Action& action) {
    return action.automatic && holds(action.offered, state);
  };
  for (int made = 0; made < kMostGameMovesInARow && std::ranges::any_of(actions, may_move); ++made) {
    const Turn turn = turn_at(*world_, state);
    if (turn.games.empty()) return;
    const std::vector<ActionId> open =
        is_awaited && made == 0 ? turn.games : joined(turn.games, turn.players);
    const Roll roll = Dice(counters_).roll(actions[turn.games.front()].die);
    const ActionId picked = roll.pick_among(open, [&](ActionId id) { return weight_at(actions[id], state); });
    if (!actions[picked].automatic || !take(picked)) return;
  }
}

}  // namespace clew::play
