#pragma once

// What tests and steps read and write, for those who look at a task without playing it.

#include <algorithm>
#include <vector>

#include "worlds/model/interpreter.hpp"

namespace clew {

[[nodiscard]] inline bool is_write(const Step& step) { return step.kind != Step::Kind::say; }
[[nodiscard]] inline bool has_write(const std::vector<Step>& steps) {
  return std::ranges::any_of(steps, is_write);
}

/// `task` may be const or not.
template <class AnyTask, class Visit>
void for_each_step_list(AnyTask& task, const Visit& visit) {
  visit(task.after_move);
  for (auto& action : task.actions) {
    for (auto& option : action.cases) {
      for (auto& outcome : option.outcomes) visit(outcome.steps);
    }
  }
}

/// For a step that copies or adds: the variable whose value it takes, and what it makes of that.
[[nodiscard]] inline VariableId operand_of(const Step& step) {
  return step.kind == Step::Kind::copy ? step.from : step.variable;
}
[[nodiscard]] inline Value value_written(const Task& task, const Step& step, Value operand) {
  return step.kind == Step::Kind::copy ? operand : value_after_add(task, step, operand);
}

/// Whether `condition` reads a variable of which `which` holds.
template <class Which>
[[nodiscard]] bool reads_any(const Condition& condition, const Which& which) {
  return std::ranges::any_of(condition, [&](const Test& test) {
    return which(test.variable) || (test.same_as && which(*test.same_as));
  });
}

/// Where `outcome` can happen, unless it never can.
[[nodiscard]] inline std::optional<Condition> where_it_can_happen(const Outcome& outcome) {
  if (outcome.weight_from) return Condition{{*outcome.weight_from, {0}, true}};
  return outcome.weight > 0 ? std::optional(Condition()) : std::nullopt;
}

}  // namespace clew
