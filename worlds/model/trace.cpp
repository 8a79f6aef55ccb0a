#include "worlds/model/trace.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "support/text.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew {
namespace {

/// Takes a move that involves no chance, without a copy of the state. Returns whether it changed anything.
bool take_in_place(const Model& model, const Outcome& outcome, State& state,
                   std::vector<std::pair<VariableId, Value>>& before) {
  if (!can_happen(outcome, state)) return false;
  before.clear();
  for (const std::vector<Step>* steps : {&outcome.steps, &model.after_move}) {
    for (const Step& step : *steps) {
      if (step.kind != Step::Kind::say) before.emplace_back(step.variable, state[step.variable]);
    }
  }
  state = state_after(model, outcome, std::move(state));
  return std::ranges::any_of(before, [&](const auto& old) { return state[old.first] != old.second; });
}

}  // namespace

State replay(const Model& model, State state, const Trace& trace) {
  std::vector<Move> moves;
  std::vector<std::pair<VariableId, Value>> before;
  const auto take = [&](const Choice& choice) {
    const Case* taken = case_taken(model.actions[choice.action], state);
    if (taken == nullptr || ending_of(model, state) != nullptr) return false;
    if (taken->outcomes.size() == 1)
      return choice.result == 0 && take_in_place(model, taken->outcomes.front(), state, before);
    moves.clear();
    append_moves(model, choice.action, state, moves);
    if (choice.result >= moves.size()) return false;
    state = std::move(moves[choice.result].next);
    return true;
  };
  for (const Choice& choice : trace) {
    if (!take(choice)) {
      throw std::logic_error("the interpreter refuses " + in_quotes(model.actions[choice.action].label) +
                             " in a trace");
    }
  }
  return state;
}

std::vector<std::string> labels_of(const Model& model, const Trace& trace) {
  std::vector<std::string> labels;
  labels.reserve(trace.size());
  for (const Choice& choice : trace) labels.push_back(model.actions[choice.action].label);
  return labels;
}

}  // namespace clew
