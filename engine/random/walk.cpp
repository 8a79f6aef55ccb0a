#include "engine/random/walk.hpp"

#include <algorithm>

#include "engine/random/dice.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew {
namespace {

template <class Weighted>
std::uint64_t weight_in(const Weighted& option, const State& state) {
  return option.weight_from ? state[*option.weight_from] : option.weight;
}

}  // namespace

WalkEnd end_at(const WalkRules& rules, const State& state, bool can_move) {
  if (const Ending* ending = ending_of(rules.task, state)) {
    return {.end = ending->won ? Walk::End::won : Walk::End::lost,
            .ending = static_cast<std::uint32_t>(ending - rules.task.endings.data())};
  }
  for (const KnownTrap& trap : rules.traps) {
    if (holds(trap.when, state)) return {.end = Walk::End::stuck, .trap_finding = trap.finding};
  }
  return {.end = can_move ? Walk::End::unfinished : Walk::End::stuck};
}

Walk walk_at_start(const Task& task) {
  const std::optional<VariableId> room = task.room_variable();
  const std::vector<std::uint32_t> none(room ? task.domain(*room).size() : 0);
  return {.moves_in = none, .rounds_in = none, .last = task.start};
}

std::size_t dice_of(const Task& task) {
  std::size_t count = 1;
  for (const Action& action : task.actions) count = std::max(count, std::size_t{action.die} + 1);
  return count;
}

Walk walk_plainly(const WalkRules& rules, std::uint64_t seed, std::uint64_t run,
                  const WalkListener& listener) {
  const Task& task = rules.task;
  const std::optional<VariableId> room = task.room_variable();
  std::vector<std::uint64_t> counters(dice_of(task));
  Dice dice(counters);
  dice.start(seed, run);
  Walk walk = walk_at_start(task);

  State& state = walk.last;
  std::vector<ActionId> open;
  std::vector<Move> edges;
  for (ActionId last_move{};;) {
    open.clear();
    for (const ActionId id : task.actions.ids()) {
      edges.clear();
      append_moves(task, id, state, edges);
      if (!edges.empty() && weight_in(task.actions[id], state) > 0) open.push_back(id);
    }
    const WalkEnd end = end_at(rules, state, !open.empty());
    if (end.stops() || walk.moves == rules.max_moves) {
      end.record(rules, walk.moves > 0 ? &last_move : nullptr, walk);
      return walk;
    }

    const Roll roll = dice.roll(task.actions[open.front()].die);
    last_move = roll.pick_among(open, [&](ActionId id) { return weight_in(task.actions[id], state); });
    const Action& action = task.actions[last_move];
    const Outcome& outcome = roll.for_outcome().pick_among(
        case_taken(action, state)->outcomes, [&](const Outcome& one) { return weight_in(one, state); });
    State next = state_after(task, outcome, state);
    if (listener) listener(last_move, outcome, state, next);

    ++walk.moves;
    if (action.starts_round) ++walk.rounds;
    if (room) ++walk.moves_in[state[*room]];
    if (room && action.starts_round) ++walk.rounds_in[state[*room]];
    state = std::move(next);
  }
}

}  // namespace clew
