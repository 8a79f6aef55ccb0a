#include "worlds/model/trace.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "support/text.hpp"

namespace clew {
namespace {

/// Takes a move that involves no chance, without a copy of the state. Returns whether it changed anything.
bool take_in_place(const Task& task, const Outcome& outcome, State& state,
                   std::vector<std::pair<VariableId, Value>>& before) {
  if (!can_happen(outcome, state)) return false;
  before.clear();
  for (const std::vector<Step>* steps : {&outcome.steps, &task.after_move}) {
    for (const Step& step : *steps) {
      if (step.kind != Step::Kind::say) before.emplace_back(step.variable, state[step.variable]);
    }
  }
  state = state_after(task, outcome, std::move(state));
  return std::ranges::any_of(before, [&](const auto& old) { return state[old.first] != old.second; });
}

}  // namespace

State replay(const Task& task, State state, const Trace& trace) {
  std::vector<Move> moves;
  std::vector<std::pair<VariableId, Value>> before;
  const auto take = [&](const Choice& choice) {
    const Case* taken = case_taken(task.actions[choice.action], state);
    if (taken == nullptr || ending_of(task, state) != nullptr) return false;
    if (taken->outcomes.size() == 1)
      return choice.result == 0 && take_in_place(task, taken->outcomes.front(), state, before);
    moves.clear();
    append_moves(task, choice.action, state, moves);
    if (choice.result >= moves.size()) return false;
    state = std::move(moves[choice.result].next);
    return true;
  };
  for (const Choice& choice : trace) {
    if (!take(choice)) {
      throw std::logic_error("the interpreter refuses " + in_quotes(task.actions[choice.action].label) +
                             " in a trace");
    }
  }
  return state;
}

std::vector<State> states_along(const Task& task, State start, const Trace& trace) {
  std::vector<State> states{std::move(start)};
  for (const Choice& choice : trace) states.push_back(replay(task, states.back(), {choice}));
  return states;
}

std::vector<std::string> labels_of(const Task& task, const Trace& trace) {
  std::vector<std::string> labels;
  labels.reserve(trace.size());
  for (const Choice& choice : trace) labels.push_back(task.actions[choice.action].label);
  return labels;
}

}  // namespace clew
