#include "apps/play/game.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/random/dice.hpp"
#include "support/text.hpp"
#include "worlds/model/building.hpp"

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

void add_prose(std::vector<std::string> said, Passages& told) {
  for (std::string& text : said) {
    if (!text.empty()) told.push_back({Passage::Kind::prose, std::move(text)});
  }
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

Game::Game(const World& world, Beginning beginning, std::shared_ptr<const ActionNames> names)
    : world_(&world),
      beginning_(beginning),
      names_(names ? std::move(names) : std::make_shared<ActionNames>(world)),
      dice_(world, beginning.seed),
      narrator_(world),
      session_(world.front_end ? world.front_end->begin(world) : nullptr),
      state_(world.start) {
  if (session_) {
    session_->foresee({});  // What the first line means must not hang on those that follow.
    add_prose(session_->opening(), told_);
    state_ = session_->state();
  } else {
    narrator_.open(told_);
  }
  if (!beginning.is_paused) let_game_move(false);
}

std::optional<std::string> Game::enter(const std::string& line) {
  Entry entry{.line = std::string(trimmed(line))};
  const State before = state_;
  if (auto refusal = obey(entry)) return refusal;
  entry.changed = state_ != before;
  entries_.push_back(std::move(entry));
  return std::nullopt;
}

std::optional<std::string> Game::obey(Entry& entry) {
  const std::string& line = entry.line;
  const auto is_games = [&](ActionId id) { return world_->actions[id].automatic; };
  // A route from `solve` names the game's moves too. Here the dice decide those, so such a line only waits.
  if (as_typed(line) == kWait ||
      (is_a_label(line) && std::ranges::all_of(names_->all_named(line), is_games))) {
    const std::size_t made = moves_.size();
    let_game_move(true);
    entry.is_understood = moves_.size() > made;
    if (!entry.is_understood)
      told_.push_back({Passage::Kind::aside, "The game makes its own moves, and has none now."});
    return std::nullopt;
  }
  if (ending() != nullptr) return "the game has ended";
  const auto action = names_->on_offer(line, state_);
  if (!action && line.starts_with(kForce)) {
    const auto forced = names_->on_offer(line.substr(1), state_);
    if (!forced) return why_not(line.substr(1));
    take(*forced);
    return std::nullopt;
  }
  if (session_) {
    Session::Reply reply = session_->enter(as_typed(line));
    add_prose(std::move(reply.said), told_);
    entry.is_understood = !reply.is_puzzled;
    if (entry.is_understood || session_->state() != state_)
      moves_.push_back({line, false, session_->state()});
    state_ = session_->state();
  } else if (action && !is_only_for_checks(world_->actions[*action])) {
    take(*action);
  } else {
    return why_not(line);
  }
  if (entry.is_understood) let_game_move(false);
  return std::nullopt;
}

std::string Game::why_not(const std::string& line) const {
  const std::string words = as_typed(line);
  if (is_a_label(line)) return fmt::format("{} is not on offer here", in_quotes(words));
  const std::vector<std::string> choices = choices_at(*world_, state_);
  const std::string guess = did_you_mean(words, {choices.begin(), choices.end()});
  return fmt::format("this world has no move {}{}{}", in_quotes(words), guess.empty() ? "" : "; ", guess);
}

bool Game::take(ActionId id) {
  const Action& action = world_->actions[id];
  State after = state_;
  Passages told;
  if (session_) {
    add_prose(session_->enter(as_typed(action.label)).said, told);
    after = session_->state();
    // A front end with dice of its own makes such moves in its own time.
    if (action.automatic && after == state_) return false;
  } else {
    std::vector<const Step*> ran;
    after = dice_.after(id, state_, &ran);
    narrator_.tell_move(action, state_, after, ran, told);
  }
  if (action.automatic) told_.push_back({Passage::Kind::event, action.label});
  extend(told_, told);
  state_ = after;
  moves_.push_back({label_of(*world_, id), action.automatic, std::move(after)});
  return true;
}

void Game::let_game_move(bool is_awaited) {
  dice_.let_game_move(state_, is_awaited, [this](ActionId action) { return take(action); });
}

Game Game::replayed(std::size_t entries) const {
  Game game(*world_, beginning_, names_);
  for (std::size_t i = 0; i < entries; ++i) (void)game.enter(entries_[i].line);
  game.told_.clear();
  return game;
}

std::optional<std::string> Game::undo() {
  std::size_t kept = entries_.size();
  while (kept > 0 && !entries_[kept - 1].is_understood) --kept;
  if (kept == 0) return std::nullopt;
  std::string line = entries_[kept - 1].line;
  *this = replayed(kept - 1);
  return line;
}

Passages Game::look() const {
  Passages told;
  if (session_) {
    // On a copy, since a front end may count a look as a turn.
    add_prose(replayed(entries_.size()).session_->enter("look").said, told);
  } else {
    narrator_.look(state_, told);
  }
  return told;
}

const State& Game::state_after(std::size_t moves) const {
  return moves == 0 ? world_->start : moves_[moves - 1].after;
}

bool Game::is_at_a_standstill() const {
  const Turn turn = turn_at(*world_, state_);
  return ending() == nullptr && turn.players.empty() && turn.games.empty();
}

std::vector<std::string> Game::doubts() const {
  return session_ ? session_->doubts() : std::vector<std::string>();
}

}  // namespace clew::play
