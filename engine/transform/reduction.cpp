#include "engine/transform/reduction.hpp"

#include <algorithm>

#include "engine/transform/dead_variables.hpp"
#include "engine/transform/merging.hpp"
#include "engine/transform/slicing.hpp"

namespace clew {

const Values& Reduction::rooms_of(const Cube& cube) const {
  static const Values kOnlyRoom{0};
  return flat.room ? flat.allowed(cube, *flat.room) : kOnlyRoom;
}

Values Reduction::stand_ins_of(VariableId variable, const std::vector<Value>& values) const {
  Values mapped;
  for (const Value value : values) mapped.push_back(stand_in(variable, value));
  std::ranges::sort(mapped);
  mapped.erase(std::unique(mapped.begin(), mapped.end()), mapped.end());
  return mapped;
}

State Reduction::reduce(State state) const {
  const Value room = flat.room ? state[*flat.room] : 0;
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

Task Reduction::as_model(const Task& world) const {
  const auto condition_of = [&](const Cube& cube) {
    Condition condition;
    for (const Bound& bound : cube)
      condition.push_back({bound.variable, stand_ins_of(bound.variable, bound.values)});
    return condition;
  };
  Task task{.domains = world.domains, .variables = world.variables, .start = reduce(flat.start)};
  for (const Rule& rule : flat.rules) {
    Outcome outcome;
    for (const Write& one : rule.writes) {
      outcome.steps.push_back({.variable = one.variable, .value = stand_in(one.variable, one.value)});
    }
    Action& action =
        task.actions.emplace_back(Action{world.actions[rule.action].label, condition_of(rule.guard)});
    action.cases.emplace_back().outcomes.push_back(std::move(outcome));
  }
  for (const Cube& cube : flat.won) task.endings.push_back({"won", true, condition_of(cube)});
  for (const Cube& cube : flat.lost) task.endings.push_back({"lost", false, condition_of(cube)});
  for (const Feature& feature : world.features) {
    Feature& loose = task.features.emplace_back(Feature{feature.kind});
    for (const Condition& way : feature.ways) loose.ways.push_back(loosen(way));
  }
  return task;
}

Reduction reduce(const Task& world, Passes passes, Effort& effort) {
  Reduction reduction(flatten(world, effort));
  if (passes.slice) reduction = slice(std::move(reduction));
  if (passes.forget) reduction = forget_dead_variables(std::move(reduction), effort);
  if (passes.merge) reduction = merge_undoable(std::move(reduction), effort);
  return reduction;
}

}  // namespace clew
