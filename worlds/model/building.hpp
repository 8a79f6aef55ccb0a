#pragma once

// Small words for putting a task together.

#include <optional>
#include <utility>
#include <vector>

#include "worlds/model/task.hpp"

namespace clew {

[[nodiscard]] inline Test equals(VariableId variable, Value value, Span at) {
  return {.variable = variable, .values = {value}, .source = at};
}

/// `values` must be sorted.
[[nodiscard]] inline Test among(VariableId variable, std::vector<Value> values, Span at) {
  return {.variable = variable, .values = std::move(values), .source = at};
}

[[nodiscard]] inline Step assign(VariableId variable, Value value, Span at, Condition when = {}) {
  return {
      .kind = Step::Kind::set, .variable = variable, .value = value, .when = std::move(when), .source = at};
}

[[nodiscard]] inline Step say(ProseId prose, Span at, Condition when = {}) {
  return {.kind = Step::Kind::say, .prose = prose, .when = std::move(when), .source = at};
}

[[nodiscard]] inline Step shift(VariableId counter, int amount, Span at, Condition when = {}) {
  return {
      .kind = Step::Kind::add, .variable = counter, .amount = amount, .when = std::move(when), .source = at};
}

[[nodiscard]] inline Step copy_of(VariableId variable, VariableId from, Span at) {
  return {.kind = Step::Kind::copy, .variable = variable, .from = from, .source = at};
}

/// From `first` up to, but without, `end`.
[[nodiscard]] std::vector<Value> values_between(Value first, Value end);
/// All of a domain of `size` values but one.
[[nodiscard]] std::vector<Value> values_except(std::size_t size, Value value);

/// Each value is named by its id.
[[nodiscard]] Domain domain_of(const std::vector<std::string>& ids);
[[nodiscard]] Domain numbers_up_to(std::size_t most);

/// Declares a variable, with a domain of its own or with the one that it names.
VariableId add_variable(Task& task, Variable variable, Domain domain, Value start = 0);
VariableId add_variable(Task& task, Variable variable, Value start = 0);

/// That the player gets to `room`, which is a value of `variable`.
[[nodiscard]] Feature room_feature(VariableId variable, Value room, const std::string& id, Span at);

/// A case with one outcome.
[[nodiscard]] inline Case certain(Condition when, std::vector<Step> steps, Span source) {
  Case result{.when = std::move(when), .source = source};
  result.outcomes.push_back({std::move(steps)});
  return result;
}

template <class T>
void extend(std::vector<T>& list, const std::vector<T>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

template <class T>
[[nodiscard]] std::vector<T> joined(std::vector<T> first, const std::vector<T>& second) {
  extend(first, second);
  return first;
}

/// Whether some outcome of `option` does more than narrate.
[[nodiscard]] bool has_effect(const Case& option);

/// Holds if any of its conditions does.
using Either = std::vector<Condition>;

/// Tests of one variable are merged where that is easy; nothing if that shows that it can never hold.
[[nodiscard]] std::optional<Condition> both(Condition a, const Condition& b);

// What follows is for conditions whose tests are neither negated nor have `same_as`.

[[nodiscard]] Either both(const Either& a, const Either& b);
/// Whether `b` holds wherever `a` does, test by test.
[[nodiscard]] bool implies(const Condition& a, const Condition& b);
/// `cases`, each taken only where `allowed` holds too. They keep their order.
[[nodiscard]] std::vector<Case> only_where(const std::vector<Case>& cases, const Either& allowed);

}  // namespace clew
