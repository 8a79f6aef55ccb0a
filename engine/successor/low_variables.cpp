#include "engine/successor/low_variables.hpp"

#include <algorithm>
#include <bit>

namespace clew {
namespace {

constexpr unsigned kMostBits = 22;
// The share of a cell's ids that could be states, if every combination were one.
constexpr double kLeastDensity = 0.15;

VariableId choose_pivot(const Task& task, const ValueSets& possible) {
  if (const auto room = task.room_variable()) return *room;
  IdVector<VariableId, std::size_t> skipped(task.variables.size());
  for (const Action& action : task.actions) {
    for (const Test& test : action.offered) {
      const std::size_t values = possible[test.variable].count();
      if (!test.negated && !test.same_as) {
        skipped[test.variable] += 100 - 100 * std::min(test.values.size(), values) / values;
      }
    }
  }
  return static_cast<VariableId>(std::ranges::max_element(skipped) - skipped.begin());
}

/// The outcome's one step that is more than narration, if it has just one.
const Step* lone_step(const Outcome& outcome) {
  const auto writes = [](const Step& step) { return step.kind != Step::Kind::say; };
  return std::ranges::count_if(outcome.steps, writes) == 1 ? &*std::ranges::find_if(outcome.steps, writes)
                                                           : nullptr;
}

std::vector<VariableId> moved_alone_both_ways(const Task& task) {
  IdVector<VariableId, bool> leaves(task.variables.size());
  IdVector<VariableId, bool> returns(task.variables.size());
  for (const Action& action : task.actions) {
    for (const Case& option : action.cases) {
      for (const Outcome& outcome : option.outcomes) {
        const Step* step = lone_step(outcome);
        if (step == nullptr) continue;
        const bool to_any = step->kind != Step::Kind::set;
        if (to_any || step->value != task.start[step->variable]) leaves[step->variable] = true;
        if (to_any || step->value == task.start[step->variable]) returns[step->variable] = true;
      }
    }
  }
  std::vector<VariableId> variables;
  for (const VariableId variable : task.variables.ids()) {
    if (leaves[variable] && returns[variable]) variables.push_back(variable);
  }
  return variables;
}

}  // namespace

LowVariables choose_low_variables(const Task& task, const ValueSets& possible) {
  LowVariables low;
  double density = 1;
  const auto consider = [&](VariableId variable) {
    const std::size_t values = possible[variable].count();
    const auto bits = static_cast<unsigned>(std::bit_width(values - 1));
    const double then = density * static_cast<double>(values) / static_cast<double>(std::size_t{1} << bits);
    if (!low.variables.empty() && (bits == 0 || low.bits + bits > kMostBits || then < kLeastDensity)) return;
    low.variables.push_back(variable);
    low.bits = std::min(low.bits + bits, kMostBits);
    density = then;
  };
  consider(choose_pivot(task, possible));
  for (const VariableId variable : moved_alone_both_ways(task)) {
    if (variable != low.variables.front()) consider(variable);
  }
  return low;
}

VariableId pivot_for_walks(const Task& task) {
  IdVector<VariableId, std::size_t> compared(task.variables.size());
  IdVector<VariableId, std::size_t> tied(task.variables.size());
  IdVector<VariableId, std::vector<std::size_t>> tied_to(task.variables.size());
  const auto count = [&](const Condition& condition, std::size_t cases) {
    for (const Test& test : condition) {
      if (test.same_as) ++compared[*test.same_as];
      if (test.same_as || test.negated) continue;
      tied[test.variable] += cases;
      tied_to[test.variable].resize(task.domain(test.variable).size());
      for (const Value value : test.values) tied_to[test.variable][value] += cases;
    }
  };
  for (const Action& action : task.actions) {
    count(action.offered, action.cases.size());
    for (const Case& option : action.cases) count(option.when, 1);
  }
  for (const VariableId variable : task.variables.ids()) {
    if (!tied_to[variable].empty()) tied[variable] -= std::ranges::max(tied_to[variable]);
  }
  const auto& merits = std::ranges::max(compared) > 0 ? compared : tied;
  return static_cast<VariableId>(std::ranges::max_element(merits) - merits.begin());
}

}  // namespace clew
