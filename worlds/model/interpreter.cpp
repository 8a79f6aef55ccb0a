#include "worlds/model/interpreter.hpp"

#include <algorithm>

namespace clew {
namespace {

void run(const Task& task, const std::vector<Step>& steps, State& state, std::vector<const Step*>* ran) {
  for (const Step& step : steps) {
    if (!holds(step.when, state)) continue;
    if (ran != nullptr) ran->push_back(&step);
    switch (step.kind) {
      case Step::Kind::set: state[step.variable] = step.value; break;
      case Step::Kind::copy: state[step.variable] = state[step.from]; break;
      case Step::Kind::add: state[step.variable] = value_after_add(task, step, state[step.variable]); break;
      case Step::Kind::say: break;
    }
  }
}

bool only_says(const std::vector<Step>& steps) {
  return std::ranges::all_of(steps, [](const Step& step) { return step.kind == Step::Kind::say; });
}

}  // namespace

bool holds(const Test& test, const State& state) {
  const Value value = state[test.variable];
  bool matches = test.same_as && value == state[*test.same_as];
  for (const Value allowed : test.values) matches = matches || value == allowed;
  return matches != test.negated;
}

bool holds(const Condition& condition, const State& state) {
  for (const Test& test : condition) {
    if (!holds(test, state)) return false;
  }
  return true;
}

const Ending* ending_of(const Task& task, const State& state) {
  for (const Ending& ending : task.endings) {
    if (holds(ending.when, state)) return &ending;
  }
  return nullptr;
}

const Case* case_taken(const Action& action, const State& state) {
  if (!holds(action.offered, state)) return nullptr;
  for (const Case& option : action.cases) {
    if (holds(option.when, state)) return &option;
  }
  return nullptr;
}

bool can_happen(const Outcome& outcome, const State& state) {
  return (outcome.weight_from ? state[*outcome.weight_from] : outcome.weight) > 0;
}

Value value_after_add(const Task& task, const Step& step, Value value) {
  const std::int64_t last = std::ssize(task.domain(step.variable)) - 1;
  return static_cast<Value>(std::clamp<std::int64_t>(std::int64_t{value} + step.amount, 0, last));
}

State state_after(const Task& task, const Outcome& outcome, State state, std::vector<const Step*>* ran) {
  run(task, outcome.steps, state, ran);
  run(task, task.after_move, state, ran);
  return state;
}

void append_moves(const Task& task, ActionId action, const State& state, std::vector<Move>& moves) {
  const Case* taken = case_taken(task.actions[action], state);
  if (taken == nullptr) return;
  const auto first = static_cast<std::ptrdiff_t>(moves.size());
  for (const Outcome& outcome : taken->outcomes) {
    if (!can_happen(outcome, state) || (only_says(outcome.steps) && only_says(task.after_move))) continue;
    Move move{action, state_after(task, outcome, state)};
    if (move.next != state && std::find(moves.begin() + first, moves.end(), move) == moves.end()) {
      moves.push_back(std::move(move));
    }
  }
}

std::vector<Move> moves_from(const Task& task, const State& state) {
  std::vector<Move> moves;
  if (ending_of(task, state) != nullptr) return moves;
  for (const ActionId action : task.actions.ids()) append_moves(task, action, state, moves);
  return moves;
}

}  // namespace clew
