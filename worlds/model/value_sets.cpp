#include "worlds/model/value_sets.hpp"

#include <algorithm>

namespace clew {
namespace {

bool share_a_value(const ValueSet& a, const ValueSet& b) {
  const bool a_is_sparser = a.count() <= b.count();
  const ValueSet& few = a_is_sparser ? a : b;
  const ValueSet& many = a_is_sparser ? b : a;
  for (auto value = few.find_first(); value < many.size(); value = few.find_next(value)) {
    if (many[value]) return true;
  }
  return false;
}

}  // namespace

ValueSets sets_of(const Task& task, const State& state) {
  ValueSets sets;
  for (const VariableId variable : task.variables.ids()) {
    sets.emplace_back(task.domain(variable).size()).set(state[variable]);
  }
  return sets;
}

std::vector<Value> values_in(const ValueSet& set) {
  std::vector<Value> values;
  for (auto value = set.find_first(); value != ValueSet::npos; value = set.find_next(value)) {
    values.push_back(static_cast<Value>(value));
  }
  return values;
}

bool may_hold(const Test& test, const ValueSets& sets) {
  const ValueSet& set = sets[test.variable];
  if (!test.negated) {
    return std::ranges::any_of(test.values, [&](Value value) { return set[value]; }) ||
           (test.same_as && share_a_value(set, sets[*test.same_as]));
  }
  for (auto value = set.find_first(); value != ValueSet::npos; value = set.find_next(value)) {
    if (std::ranges::binary_search(test.values, value)) continue;
    if (!test.same_as || sets[*test.same_as].count() > 1 || sets[*test.same_as].find_first() != value) {
      return true;
    }
  }
  return false;
}

bool may_hold(const Condition& condition, const ValueSets& sets) {
  return std::ranges::all_of(condition, [&](const Test& test) { return may_hold(test, sets); });
}

bool may_meet(const Task& task, Requirement requirement, const ValueSets& sets) {
  return std::ranges::any_of(task.endings, [&](const Ending& ending) {
    return (ending.won || requirement == Requirement::ending) && may_hold(ending.when, sets);
  });
}

}  // namespace clew
