#include "worlds/model/building.hpp"

#include <algorithm>
#include <numeric>

#include "support/text.hpp"

namespace clew {

std::vector<Value> values_between(Value first, Value end) {
  std::vector<Value> values(end - std::min(first, end));
  std::iota(values.begin(), values.end(), first);
  return values;
}

std::vector<Value> values_except(std::size_t size, Value value) {
  std::vector<Value> values = values_between(0, static_cast<Value>(size));
  std::erase(values, value);
  return values;
}

Domain domain_of(const std::vector<std::string>& ids) {
  Domain domain;
  for (const std::string& id : ids) domain.push_back({id, id});
  return domain;
}

Domain numbers_up_to(std::size_t most) {
  Domain domain;
  for (std::size_t i = 0; i <= most; ++i) domain.push_back({std::to_string(i), std::to_string(i)});
  return domain;
}

VariableId add_variable(Task& task, Variable variable, Domain domain, Value start) {
  variable.domain = task.domains.add(std::move(domain));
  return add_variable(task, std::move(variable), start);
}

VariableId add_variable(Task& task, Variable variable, Value start) {
  task.start.push_back(start);
  return task.variables.add(std::move(variable));
}

Feature room_feature(VariableId variable, Value room, const std::string& id, Span at) {
  return {Feature::Kind::room, id, "the room " + in_quotes(id), {{equals(variable, room, at)}}, {}, at};
}

bool has_effect(const Case& option) {
  return std::ranges::any_of(option.outcomes, [](const Outcome& outcome) {
    return std::ranges::any_of(outcome.steps, [](const Step& step) { return step.kind != Step::Kind::say; });
  });
}

std::optional<Condition> both(Condition a, const Condition& b) {
  const auto is_plain = [](const Test& test) { return !test.negated && !test.same_as; };
  for (const Test& test : b) {
    const auto twin = std::ranges::find_if(a, [&](const Test& other) {
      return other.variable == test.variable &&
             ((is_plain(other) && is_plain(test)) ||
              (other.values == test.values && other.same_as == test.same_as));
    });
    if (twin == a.end()) {
      a.push_back(test);
    } else if (twin->negated != test.negated) {
      return std::nullopt;
    } else {
      std::erase_if(twin->values,
                    [&](Value value) { return !std::ranges::binary_search(test.values, value); });
    }
  }
  const auto never_holds = [&](const Test& test) { return is_plain(test) && test.values.empty(); };
  return std::ranges::any_of(a, never_holds) ? std::nullopt : std::optional(std::move(a));
}

bool implies(const Condition& a, const Condition& b) {
  return std::ranges::all_of(b, [&](const Test& wide) {
    return std::ranges::any_of(a, [&](const Test& narrow) {
      return narrow.variable == wide.variable && std::ranges::includes(wide.values, narrow.values);
    });
  });
}

Either both(const Either& a, const Either& b) {
  Either result;
  for (const Condition& one : a) {
    const auto implied = std::ranges::find_if(b, [&](const Condition& other) { return implies(one, other); });
    for (auto other = b.begin(); other != b.end(); ++other) {
      if (implied != b.end() && other != implied) continue;
      if (auto joint = both(one, *other)) result.push_back(std::move(*joint));
    }
  }
  return result;
}

std::vector<Case> only_where(const std::vector<Case>& cases, const Either& allowed) {
  std::vector<Case> narrowed;
  for (const Case& option : cases) {
    for (Condition& when : both(Either{option.when}, allowed))
      narrowed.emplace_back(option).when = std::move(when);
  }
  return narrowed;
}

}  // namespace clew
