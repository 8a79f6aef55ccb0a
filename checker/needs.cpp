#include "checker/needs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "support/text.hpp"

namespace clew {

Needs::Needs(const Model& model, ValueSets can_be)
    : model_(model), can_be_(std::move(can_be)), movers_(model.variables.size()) {
  for (const Action& action : model.actions) {
    for (const Case& option : action.cases) {
      const auto note = [&](const std::vector<Step>& steps) {
        for (const Step& step : steps) {
          if (step.kind == Step::Kind::say) continue;
          auto& ways =
              step.kind == Step::Kind::set ? setters_[{step.variable, step.value}] : movers_[step.variable];
          ways.push_back({&action, &option, &step});
        }
      };
      for (const Outcome& outcome : option.outcomes) note(outcome.steps);
      note(model.after_move);
    }
  }
}

Test Needs::plainly(const Test& test) const {
  if (!test.same_as || test.negated) return test;
  const std::size_t shared = can_be_[*test.same_as].size();
  std::vector<Value> values = values_in(can_be_[test.variable]);
  std::erase_if(values, [&](Value value) { return value >= shared; });
  if (!values.empty()) return {.variable = *test.same_as, .values = std::move(values), .source = test.source};
  return {.variable = test.variable,
          .values = values_in(can_be_[test.variable]),
          .negated = true,
          .source = test.source};
}

std::vector<Test> Needs::unmet(const Condition& condition) const {
  std::vector<Test> tests;
  for (const Test& test : condition) {
    if (!may_hold(test, can_be_)) tests.push_back(plainly(test));
  }
  return tests;
}

std::vector<Test> Needs::unmet(const Way& way) const {
  std::vector<Test> tests = unmet(way.action->offered);
  for (const Condition* condition : {&way.option->when, &way.step->when}) {
    for (Test& test : unmet(*condition)) tests.push_back(std::move(test));
  }
  return tests;
}

std::vector<Value> Needs::values_meeting(const Test& need) const {
  if (!need.negated) return need.values;
  ValueSet others(can_be_[need.variable].size());
  for (const Value value : need.values) others.set(value);
  return values_in(others.flip());
}

std::vector<Way> Needs::ways_to(const Test& need) const {
  std::vector<Way> ways;
  for (const Value value : values_meeting(need)) {
    if (const auto found = setters_.find({need.variable, value}); found != setters_.end()) {
      ways.insert(ways.end(), found->second.begin(), found->second.end());
    }
  }
  return ways;
}

Needs::Approach Needs::approach(const Test& need) const {
  std::vector<Way> frontier;
  std::vector<Way> self_locked;
  std::set<const Case*> tried;
  std::vector<Value> wanted = values_meeting(need);
  std::set<Value> seen(wanted.begin(), wanted.end());
  const std::size_t direct = wanted.size();
  const auto consider = [&](const Way& way) {
    if (!tried.insert(way.option).second) return;
    const std::vector<Test> tests = unmet(way);
    const auto earlier = std::ranges::find(tests, need.variable, &Test::variable);
    if (earlier == tests.end()) return frontier.push_back(way);
    const bool is_room = model_.variables[need.variable].role == Role::room;
    if (!is_room && earlier->values == need.values && earlier->negated == need.negated &&
        seen.size() == direct) {
      self_locked.push_back(way);
    }
    for (const Value value : values_meeting(*earlier)) {
      if (seen.insert(value).second) wanted.push_back(value);
    }
  };
  for (std::size_t next = 0; next < wanted.size(); ++next) {
    const Value value = wanted[next];
    if (const auto ways = setters_.find({need.variable, value}); ways != setters_.end()) {
      std::ranges::for_each(ways->second, consider);
    }
    for (const Way& way : movers_[need.variable]) {
      if (way.step->kind == Step::Kind::add || value < can_be_[way.step->from].size()) consider(way);
    }
  }
  std::ranges::stable_sort(frontier, {}, [&](const Way& way) { return unmet(way).size(); });
  wanted.erase(wanted.begin(), wanted.begin() + static_cast<std::ptrdiff_t>(direct));
  return {frontier.empty() ? self_locked : frontier, wanted};
}

std::string Needs::name(const Way& way) const {
  if (!way.option->event || way.step->source.offset == way.option->source.offset) return name(*way.action);
  return fmt::format("{} (on {})", model_.features[*way.option->event].description, name(*way.action));
}

std::string Needs::name(const Action& action) const {
  for (const Test& test : action.offered) {
    if (!model_.has_quiescence && model_.variables[test.variable].role == Role::room &&
        test.values.size() == 1 && !test.negated) {
      return fmt::format("{} from {}", in_quotes(action.label),
                         model_.domain(test.variable)[test.values[0]].name);
    }
  }
  return in_quotes(action.label);
}

}  // namespace clew
