#include "checker/explain/needs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <unordered_map>

#include "support/text.hpp"
#include "worlds/model/building.hpp"

namespace clew {

struct Needs::Index {
  explicit Index(const World& world) : setters(world.variables.size()), movers(world.variables.size()) {
    for (const Action& action : world.actions) {
      for (const Case& option : action.cases) {
        for (const Outcome& outcome : option.outcomes) note(action, option, outcome.steps);
        note(action, option, world.after_move);
        ++cases;
      }
    }
  }

  void note(const Action& action, const Case& option, const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      if (step.kind == Step::Kind::say) continue;
      auto& ways = step.kind == Step::Kind::set ? setters[step.variable][step.value] : movers[step.variable];
      ways.push_back({&action, &option, &step, cases});
    }
  }

  [[nodiscard]] std::span<const Way> setting(VariableId variable, Value value) const {
    const auto found = setters[variable].find(value);
    return found != setters[variable].end() ? found->second : std::span<const Way>();
  }

  IdVector<VariableId, std::unordered_map<Value, std::vector<Way>>> setters;
  IdVector<VariableId, std::vector<Way>> movers;  ///< Those that copy or add.
  std::size_t cases = 0;
};

Needs::Needs(const World& world, ValueSets can_be)
    : world_(world),
      index_(std::make_shared<const Index>(world)),
      own_values_(std::make_shared<const ValueSets>(std::move(can_be))),
      can_be_(own_values_.get()) {}

Needs Needs::within(const ValueSets& can_be) const {
  Needs other = *this;
  other.can_be_ = &can_be;
  return other;
}

Test Needs::plainly(const Test& test) const {
  if (!test.same_as || test.negated) return test;
  const std::size_t shared = can_be()[*test.same_as].size();
  std::vector<Value> values = values_in(can_be()[test.variable]);
  std::erase_if(values, [&](Value value) { return value >= shared; });
  if (!values.empty()) return {.variable = *test.same_as, .values = std::move(values), .source = test.source};
  return {.variable = test.variable,
          .values = values_in(can_be()[test.variable]),
          .negated = true,
          .source = test.source};
}

std::vector<Test> Needs::unmet(const Condition& condition) const {
  std::vector<Test> tests;
  for (const Test& test : condition) {
    if (!may_hold(test, can_be())) tests.push_back(plainly(test));
  }
  return tests;
}

std::vector<Test> Needs::unmet(const Way& way) const {
  std::vector<Test> tests = unmet(way.action->offered);
  for (const Condition* condition : {&way.option->when, &way.step->when}) extend(tests, unmet(*condition));
  return tests;
}

std::vector<Value> Needs::values_meeting(const Test& need) const {
  if (!need.negated) return need.values;
  ValueSet others(can_be()[need.variable].size());
  for (const Value value : need.values) others.set(value);
  return values_in(others.flip());
}

std::vector<Way> Needs::ways_to(const Test& need) const {
  std::vector<Way> ways;
  for (const Value value : values_meeting(need)) {
    const std::span<const Way> some = index_->setting(need.variable, value);
    ways.insert(ways.end(), some.begin(), some.end());
  }
  return ways;
}

const Test* Needs::unmet_about(const Way& way, VariableId variable, Test& scratch) const {
  for (const Condition* condition : {&way.action->offered, &way.option->when, &way.step->when}) {
    for (const Test& test : *condition) {
      if ((test.variable != variable && test.same_as != variable) || may_hold(test, can_be())) continue;
      const Test* plain = test.same_as ? &(scratch = plainly(test)) : &test;
      if (plain->variable == variable) return plain;
    }
  }
  return nullptr;
}

Needs::Approach Needs::approach(const Test& need) const {
  std::vector<Way> frontier;
  std::vector<Way> self_locked;
  boost::dynamic_bitset<> tried(index_->cases);
  std::vector<Value> wanted = values_meeting(need);
  ValueSet seen(can_be()[need.variable].size());
  for (const Value value : wanted) seen.set(value);
  const std::size_t direct = wanted.size();
  Test scratch;
  const auto want = [&](const std::vector<Value>& values) {
    for (const Value value : values) {
      if (!seen.test_set(value)) wanted.push_back(value);
    }
  };
  const auto consider = [&](const Way& way) {
    if (tried.test_set(way.number)) return;
    const Test* earlier = unmet_about(way, need.variable, scratch);
    if (earlier == nullptr) return frontier.push_back(way);
    const bool is_room = world_.variables[need.variable].role == Role::room;
    if (!is_room && earlier->values == need.values && earlier->negated == need.negated &&
        wanted.size() == direct) {
      self_locked.push_back(way);
    }
    earlier->negated ? want(values_meeting(*earlier)) : want(earlier->values);
  };
  for (std::size_t next = 0; next < wanted.size(); ++next) {
    const Value value = wanted[next];
    std::ranges::for_each(index_->setting(need.variable, value), consider);
    for (const Way& way : index_->movers[need.variable]) {
      if (way.step->kind == Step::Kind::add || value < can_be()[way.step->from].size()) consider(way);
    }
  }
  std::ranges::stable_sort(frontier, {}, [&](const Way& way) { return unmet(way).size(); });
  wanted.erase(wanted.begin(), wanted.begin() + static_cast<std::ptrdiff_t>(direct));
  return {frontier.empty() ? self_locked : frontier, wanted};
}

std::string Needs::name(const Way& way) const {
  std::string name = in_quotes(way.action->label);
  const DomainValue* room = world_.own_room() ? only_room_of(world_, *way.action) : nullptr;
  if (room != nullptr) name += " from " + room->name;
  if (!way.option->event || way.step->source.offset == way.option->source.offset) return name;
  return fmt::format("{} (on {})", world_.features[*way.option->event].description, name);
}

const DomainValue* only_room_of(const Task& task, const Action& action) {
  for (const Test& test : action.offered) {
    if (task.variables[test.variable].role == Role::room && test.values.size() == 1 && !test.negated)
      return &task.domain(test.variable)[test.values.front()];
  }
  return nullptr;
}

std::vector<std::string> ids_of(const Domain& domain, const std::vector<Value>& values) {
  std::vector<std::string> ids;
  for (const Value value : values) ids.push_back(domain[value].id);
  return ids;
}

Condition without_test(Condition condition, std::size_t position) {
  condition.erase(condition.begin() + static_cast<std::ptrdiff_t>(position));
  return condition;
}

}  // namespace clew
