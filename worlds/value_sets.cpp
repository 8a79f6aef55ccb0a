#include "worlds/value_sets.hpp"

#include <algorithm>
#include <cstdint>
#include <unordered_map>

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

// A fixpoint by worklist. A case that cannot fire yet waits on its first failing test alone, so a world
// of thousands of rooms is not read once for each room.
class Spread {
 public:
  Spread(const Model& model, ValueSets sets)
      : model_(model), sets_(std::move(sets)), on_any_value_(model.variables.size()) {
    for (const Action& action : model.actions) {
      for (const Case& option : action.cases) {
        if (changes_state(option)) rules_.push_back({&action, &option});
      }
    }
    queued_.assign(rules_.size(), false);
    for (std::size_t rule = rules_.size(); rule-- > 0;) enqueue(rule);
  }

  ValueSets run() && {
    // Cases that read a variable's value go last, so that they see many new values at once.
    while (!pending_.empty() || !postponed_.empty()) {
      if (pending_.empty()) std::swap(pending_, postponed_);
      current_ = pending_.back();
      pending_.pop_back();
      queued_[current_] = false;
      const Rule& rule = rules_[current_];
      if (!passes(rule.action->offered) || !passes(rule.option->when)) continue;
      for (const Outcome& outcome : rule.option->outcomes) apply(outcome.steps);
      apply(model_.after_move);
    }
    return std::move(sets_);
  }

 private:
  struct Rule {
    const Action* action;
    const Case* option;
  };
  using Waiters = std::vector<std::size_t>;

  [[nodiscard]] bool changes_state(const Case& option) const {
    const auto writes = [](const Step& step) { return step.kind != Step::Kind::say; };
    return std::ranges::any_of(model_.after_move, writes) ||
           std::ranges::any_of(option.outcomes,
                               [&](const Outcome& o) { return std::ranges::any_of(o.steps, writes); });
  }

  static std::uint64_t fact(VariableId variable, std::size_t value) {
    return index_of(variable) << 32 | value;
  }

  void enqueue(std::size_t rule, bool postpone = false) {
    if (!queued_[rule]) (postpone ? postponed_ : pending_).push_back(rule);
    queued_[rule] = true;
  }

  bool passes(const Condition& condition) {
    for (const Test& test : condition) {
      if (may_hold(test, sets_)) continue;
      if (test.negated || test.same_as) {
        on_any_value_[test.variable].push_back(current_);
        if (test.same_as) wait_for_meeting(test);
      } else {
        for (const Value value : test.values) on_value_[fact(test.variable, value)].push_back(current_);
      }
      return false;
    }
    return true;
  }

  void wait_for_meeting(const Test& test) {
    if (test.negated) return on_any_value_[*test.same_as].push_back(current_);
    for (const Value value : values_in(sets_[test.variable])) {
      on_value_[fact(*test.same_as, value)].push_back(current_);
    }
  }

  void apply(const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      if (step.kind == Step::Kind::say || !passes(step.when)) continue;
      if (step.kind == Step::Kind::set) {
        allow(step.variable, step.value);
        continue;
      }
      const VariableId read = step.kind == Step::Kind::copy ? step.from : step.variable;
      const std::int64_t amount = step.kind == Step::Kind::add ? step.amount : 0;
      const auto last = static_cast<std::int64_t>(sets_[step.variable].size()) - 1;
      on_any_value_[read].push_back(current_);
      for (const Value value : values_in(sets_[read])) {
        // A step that can add once can add again. Waiting to be woken for each value would take quadratic
        // time.
        for (std::int64_t sum = value;;) {
          sum = std::clamp<std::int64_t>(sum + amount, 0, last);
          if (sets_[step.variable][static_cast<Value>(sum)]) break;
          allow(step.variable, static_cast<Value>(sum));
        }
      }
    }
  }

  void allow(VariableId variable, Value value) {
    if (sets_[variable].test_set(value)) return;
    for (const std::size_t rule : std::exchange(on_any_value_[variable], {})) enqueue(rule, true);
    if (const auto waiters = on_value_.extract(fact(variable, value))) {
      for (const std::size_t rule : waiters.mapped()) enqueue(rule);
    }
  }

  const Model& model_;
  ValueSets sets_;
  std::vector<Rule> rules_;
  std::vector<std::size_t> pending_;
  std::vector<std::size_t> postponed_;
  std::vector<bool> queued_;
  std::size_t current_ = 0;
  IdVector<VariableId, Waiters> on_any_value_;
  std::unordered_map<std::uint64_t, Waiters> on_value_;
};

}  // namespace

ValueSets sets_of(const Model& model, const State& state) {
  ValueSets sets;
  for (const VariableId variable : model.variables.ids()) {
    sets.emplace_back(model.domain(variable).size()).set(state[variable]);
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

ValueSets possible_values(const Model& model, ValueSets sets) { return Spread(model, std::move(sets)).run(); }

bool may_meet(const Model& model, Requirement requirement, const ValueSets& sets) {
  return std::ranges::any_of(model.endings, [&](const Ending& ending) {
    return (ending.won || requirement == Requirement::ending) && may_hold(ending.when, sets);
  });
}

}  // namespace clew
