#include "engine/transform/reduction.hpp"

#include <algorithm>

#include "engine/transform/merging.hpp"
#include "engine/transform/slicing.hpp"
#include "worlds/model/building.hpp"

namespace clew {

Values Reduction::stand_ins_of(VariableId variable, const std::vector<Value>& values) const {
  Values mapped;
  for (const Value value : values) mapped.push_back(stand_in(variable, value));
  std::ranges::sort(mapped);
  mapped.erase(std::unique(mapped.begin(), mapped.end()), mapped.end());
  return mapped;
}

State Reduction::reduce(State state) const {
  const Value room = flat.room_of(state);
  for (const VariableId variable : state.ids()) {
    state[variable] =
        stand_in(variable, is_forgotten(variable, room) ? flat.start[variable] : state[variable]);
  }
  return state;
}

Condition Reduction::loosen(const Condition& condition) const {
  const auto is_kept = [&](VariableId variable) {
    return forgotten_in[variable].empty() && stand_ins[variable].empty();
  };
  Condition loose;
  for (const Test& test : condition) {
    if (is_kept(test.variable) && is_kept(test.same_as.value_or(test.variable))) {
      loose.push_back(test);
    } else if (forgotten_in[test.variable].empty() && !test.same_as && !test.negated) {
      loose.push_back({test.variable, stand_ins_of(test.variable, test.values)});
    }
  }
  return loose;
}

Task Reduction::as_task(const Task& whole) const {
  const auto condition_of = [&](const Cube& cube) {
    Condition condition;
    for (const Bound& bound : cube)
      condition.push_back({bound.variable, stand_ins_of(bound.variable, bound.values)});
    return condition;
  };
  Task task{.domains = whole.domains, .variables = whole.variables, .start = reduce(flat.start)};
  for (const Rule& rule : flat.rules) {
    std::vector<Step> steps;
    for (const auto& [variable, value] : rule.writes)
      steps.push_back(assign(variable, stand_in(variable, value), {}));
    task.actions.add(
        {whole.actions[rule.action].label, condition_of(rule.guard), {certain({}, std::move(steps), {})}});
  }
  for (const Cube& cube : flat.won) task.endings.push_back({"won", true, condition_of(cube)});
  for (const Cube& cube : flat.lost) task.endings.push_back({"lost", false, condition_of(cube)});
  return task;
}

Reduction reduce(const Task& whole, Passes passes, Effort& effort) {
  Reduction reduction(flatten(whole, effort));
  if (passes.slice) reduction = slice(std::move(reduction));
  if (passes.forget) reduction = forget_dead_variables(std::move(reduction), effort);
  if (passes.merge) reduction = merge_undoable(std::move(reduction), effort);
  return reduction;
}

}  // namespace clew
