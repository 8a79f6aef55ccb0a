#include "engine/heuristic/dead_ends.hpp"

#include <algorithm>

namespace clew {

State DeadEndDetector::settled(State state) const {
  constexpr std::size_t kMostForcedMoves = 2;
  const Task& task = relaxed_.task;
  for (std::size_t forced = 0; forced < kMostForcedMoves; ++forced) {
    std::vector<Move> moves = moves_from(task, state);
    std::erase_if(moves, [&](const Move& move) {
      const Ending* ending = ending_of(task, move.next);
      return ending != nullptr && !ending->won && requirement_ != Requirement::ending;
    });
    // A walk down a blind alley is forced too, but hides nothing.
    if (moves.size() != 1 || !task.actions[moves[0].action].is_answer ||
        ending_of(task, moves[0].next) != nullptr)
      break;
    state = std::move(moves[0].next);
  }
  return state;
}

std::optional<State> DeadEndDetector::dead_end_after(const State& before, const State& after) {
  if (ending_of(relaxed_.task, after) != nullptr) return std::nullopt;
  State last = settled(after);
  return exploration_.may_still_reach(before, last, {&goal_, 1}) ? std::nullopt
                                                                 : std::optional(std::move(last));
}

Condition DeadEndDetector::cause_of(const State& before, const State& dead_end) {
  constexpr std::size_t kMostWideningsTried = 48;
  ValueSets sets = sets_of(relaxed_.task, dead_end);
  const auto allow = [&](VariableId variable, ValueSet values) {
    std::swap(sets[variable], values);
    const bool is_still_hopeless = !exploration_.may_reach(sets, goal_);
    if (!is_still_hopeless) sets[variable] = std::move(values);
    return is_still_hopeless;
  };
  std::vector<VariableId> order;
  for (const VariableId variable : dead_end.ids()) order.push_back(variable);
  std::stable_partition(order.begin(), order.end(),
                        [&](VariableId id) { return before[id] == dead_end[id] || id == relaxed_.room; });
  std::erase_if(order, [&](VariableId variable) { return allow(variable, relaxed_.possible[variable]); });

  // Values that can be had anyway change nothing.
  (void)exploration_.may_reach(sets, goal_);
  sets = exploration_.values(relaxed_.task);
  std::ranges::sort(order);
  Condition cause;
  for (const VariableId variable : order) {
    // By halves, since a thing is often hopeless in every place but one.
    std::vector<Values> open{values_in(relaxed_.possible[variable] - sets[variable])};
    for (std::size_t next = 0; next < std::min(open.size(), kMostWideningsTried); ++next) {
      const Values some = open[next];
      if (some.empty() || allow(variable, sets[variable] | relaxed_.set_of(variable, some)) ||
          some.size() == 1)
        continue;
      open.emplace_back(some.begin(), some.begin() + std::ssize(some) / 2);
      open.emplace_back(some.begin() + std::ssize(some) / 2, some.end());
    }
    cause.push_back({variable, values_in(sets[variable])});
  }
  return cause;
}

}  // namespace clew
