// A fixpoint by worklist. A rule that cannot fire yet waits on its first failing test alone, so a world of
// thousands of rooms is not read once for each room.

#include "engine/analysis/possible_values.hpp"

#include <algorithm>
#include <utility>

#include "engine/analysis/steps.hpp"
#include "worlds/model/building.hpp"

namespace clew {
namespace {

std::uint64_t fact_number(VariableId variable, Value value) { return index_of(variable) << 32 | value; }

}  // namespace

PossibleValues::PossibleValues(const Task& task)
    : task_(task), on_any_value_(task.variables.size()), values_(task.variables.size()) {
  for (const VariableId variable : task.variables.ids()) sets_.emplace_back(task.domain(variable).size());
  const bool every_move_writes = has_write(task.after_move);
  for (const Action& action : task.actions) {
    for (const Case& option : action.cases) {
      if (every_move_writes || has_effect(option)) add_rule({&action.offered, &option});
    }
  }
  for (const Ending& ending : task.endings) add_rule({&ending.when, nullptr, ending.won});
  waits_.clear();
  is_queued_.resize(rules_.size());
  for (const std::uint32_t rule : unconditional_) enqueue(rule, false);
}

void PossibleValues::add_rule(Rule rule) {
  current_ = static_cast<std::uint32_t>(rules_.size());
  rules_.push_back(rule);
  const Condition& first =
      rule.offered->empty() && rule.option != nullptr ? rule.option->when : *rule.offered;
  first.empty() ? unconditional_.push_back(current_) : wait_for(first.front());
}

void PossibleValues::start_from(const State& state) {
  undo({});
  for (const std::uint32_t rule : unconditional_) enqueue(rule, false);
  for (const VariableId variable : state.ids()) add(variable, state[variable]);
}

void PossibleValues::add(VariableId variable, Value value) {
  if (sets_[variable].test_set(value)) return;
  values_[variable].push_back(value);
  added_.push_back(variable);
  if (Queue& queue = on_any_value_[variable]; queue.woken < queue.waiters.size()) {
    wakings_.emplace_back(&queue, queue.woken);
    for (; queue.woken < queue.waiters.size(); ++queue.woken) enqueue(queue.waiters[queue.woken], true);
  }
  if (const auto waiters = on_value_.find(fact_number(variable, value)); waiters != on_value_.end()) {
    for (const std::uint32_t rule : waiters->second) enqueue(rule, false);
  }
}

bool PossibleValues::spread_until(std::optional<Requirement> requirement) {
  while (!requirement || !(requirement == Requirement::ending ? may_end_ : may_win_)) {
    // Rules that read a variable's value go last, so that they see many new values at once.
    if (pending_.empty()) std::swap(pending_, postponed_);
    if (pending_.empty()) return false;
    current_ = pending_.back();
    pending_.pop_back();
    is_queued_[current_] = 0;
    const Rule& rule = rules_[current_];
    if (!passes(*rule.offered)) continue;
    if (rule.option == nullptr) {
      may_end_ = true;
      may_win_ = may_win_ || rule.wins;
    } else if (passes(rule.option->when)) {
      for (const Outcome& outcome : rule.option->outcomes) apply(outcome.steps);
      apply(task_.after_move);
    }
  }
  return true;
}

void PossibleValues::undo(const Mark& mark) {
  for (Waiters* queued : {&pending_, &postponed_}) {
    for (; !queued->empty(); queued->pop_back()) is_queued_[queued->back()] = 0;
  }
  for (; added_.size() > mark.values; added_.pop_back()) {
    sets_[added_.back()].reset(values_[added_.back()].back());
    values_[added_.back()].pop_back();
  }
  for (; waits_.size() > mark.waits; waits_.pop_back()) waits_.back()->pop_back();
  for (; wakings_.size() > mark.wakings; wakings_.pop_back())
    wakings_.back().first->woken = wakings_.back().second;
  may_win_ = mark.may_win;
  may_end_ = mark.may_end;
}

void PossibleValues::enqueue(std::uint32_t rule, bool postpone) {
  if (std::exchange(is_queued_[rule], 1) == 0) (postpone ? postponed_ : pending_).push_back(rule);
}

// As may_hold(), but two variables meet by their values, and not by a pass over their domain.
bool PossibleValues::may_pass(const Test& test) const {
  if (test.negated) return may_hold(test, sets_);
  const auto has_one_of = [&](VariableId variable, const std::vector<Value>& values) {
    const ValueSet& set = sets_[variable];
    return std::ranges::any_of(values, [&](Value value) { return value < set.size() && set[value]; });
  };
  if (has_one_of(test.variable, test.values)) return true;
  if (!test.same_as) return false;
  const std::vector<Value>& own = values_[test.variable];
  const std::vector<Value>& others = values_[*test.same_as];
  return own.size() <= others.size() ? has_one_of(*test.same_as, own) : has_one_of(test.variable, others);
}

bool PossibleValues::passes(const Condition& condition) {
  const auto failing = std::ranges::find_if(condition, [&](const Test& test) { return !may_pass(test); });
  if (failing != condition.end()) wait_for(*failing);
  return failing == condition.end();
}

void PossibleValues::wait_for(const Test& test) {
  if (!test.negated && !test.same_as) {
    for (const Value value : test.values) wait_in(on_value_[fact_number(test.variable, value)]);
    return;
  }
  wait_in(on_any_value_[test.variable].waiters);
  if (!test.same_as) return;
  if (test.negated) return wait_in(on_any_value_[*test.same_as].waiters);
  for (const Value value : values_[test.variable]) wait_in(on_value_[fact_number(*test.same_as, value)]);
}

void PossibleValues::wait_in(Waiters& waiters) {
  waiters.push_back(current_);
  waits_.push_back(&waiters);
}

void PossibleValues::apply(const std::vector<Step>& steps) {
  for (const Step& step : steps) {
    if (!is_write(step) || !passes(step.when)) continue;
    if (step.kind == Step::Kind::set) {
      add(step.variable, step.value);
      continue;
    }
    const VariableId read = operand_of(step);
    // A step that can add once can add again, so the list may grow as it is read.
    for (std::size_t i = 0; i < values_[read].size(); ++i)
      add(step.variable, value_written(task_, step, values_[read][i]));
    wait_in(on_any_value_[read].waiters);
  }
}

ValueSets possible_values(const Task& task, ValueSets sets) {
  PossibleValues possible(task);
  for (const VariableId variable : sets.ids()) {
    for (const Value value : values_in(std::exchange(sets[variable], {}))) possible.add(variable, value);
  }
  possible.spread();
  return std::move(possible).sets();
}

ValueSets possible_values(const Task& task) { return possible_values(task, sets_of(task, task.start)); }

}  // namespace clew
