#include "worlds/phrasing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "support/text.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostValuesNamed = 5;

std::string any_of(const Domain& domain, const std::vector<Value>& values) {
  const std::size_t named = values.size() > kMostValuesNamed ? kMostValuesNamed - 1 : values.size();
  std::vector<std::string> names;
  for (std::size_t i = 0; i < named; ++i) names.push_back(domain[values[i]].name);
  if (named < values.size()) names.push_back(fmt::format("{} others", values.size() - named));
  return listed(names, "or");
}

/// "from 2 to 5", for three or more numbers in a row.
std::optional<std::string> as_range(const Domain& domain, const std::vector<Value>& values) {
  const auto is_number = [&](Value value) {
    return domain[value].name.find_first_not_of("-0123456789") == std::string::npos;
  };
  if (values.size() < 3 || values.back() - values.front() + 1 != values.size() ||
      !std::ranges::all_of(values, is_number))
    return std::nullopt;
  return fmt::format("from {} to {}", domain[values.front()].name, domain[values.back()].name);
}

/// "the coins", but not "the glass" or "the can of peas".
bool is_plural(std::string_view name) {
  return name.starts_with("the ") && name.find(' ', 4) == std::string_view::npos && name.ends_with('s') &&
         std::string_view("aisu").find(name[name.size() - 2]) == std::string_view::npos;
}

std::string phrase_place(const Variable& thing, const Domain& domain, const std::vector<Value>& values,
                         bool negated) {
  if (values.size() == 1 && domain[values[0]].kind == DomainValue::Kind::carried) {
    return fmt::format("you {} {}", negated ? "do not have" : "have", thing.name);
  }
  std::vector<Value> rooms;
  std::vector<std::string> places;
  for (const Value value : values) {
    switch (domain[value].kind) {
      case DomainValue::Kind::plain: rooms.push_back(value); break;
      case DomainValue::Kind::carried: places.emplace_back("carried"); break;
      case DomainValue::Kind::gone: places.emplace_back("out of play"); break;
    }
  }
  const char* const is = is_plural(thing.name) ? "are" : "is";
  if (negated && rooms.empty() && values.size() == 1) return fmt::format("{} {} in play", thing.name, is);
  if (!rooms.empty()) places.push_back("in " + any_of(domain, rooms));
  return fmt::format("{} {} {}{}", thing.name, is, negated ? "not " : "", listed(places, "or"));
}

std::string phrase_rivals(const Domain& domain, const std::vector<Value>& values, bool negated) {
  std::vector<Value> inside;
  std::vector<Value> outside;
  bool allows_none = false;
  for (Value value = 0; value < domain.size(); ++value) {
    const bool is_allowed = std::ranges::binary_search(values, value) != negated;
    if (domain[value].kind == DomainValue::Kind::gone) {
      allows_none = is_allowed;
    } else {
      (is_allowed ? inside : outside).push_back(value);
    }
  }
  if (allows_none && outside.empty()) return "anything may hold";
  if (!allows_none && !inside.empty() && (!negated || outside.empty() || inside.size() <= outside.size()))
    return any_of(domain, inside) + " holds";
  return fmt::format(fmt::runtime(outside.size() == 1 ? "{} does not hold" : "none of {} holds"),
                     any_of(domain, outside));
}

const Domain& rooms_of(const World& world) { return world.domain(*world.room_variable()); }

bool says_no_copy(const World& world, const Test& test) {
  if (world.variables[test.variable].role != Role::floor || test.same_as) return false;
  return test.negated
             ? test.values.size() + 1 == world.domain(test.variable).size() && test.values.front() != 0
             : test.values == std::vector<Value>{0};
}

/// All the tests of `condition` that say where no copy of `thing` lies, as one phrase.
std::string phrase_absence(const World& world, VariableId thing, const Condition& condition) {
  std::vector<Value> without;
  std::vector<Value> others;
  for (const VariableId id : world.variables.ids()) {
    if (world.variables[id].role != Role::floor || world.variables[id].thing != thing) continue;
    const bool is_absent = std::ranges::any_of(
        condition, [&](const Test& test) { return test.variable == id && says_no_copy(world, test); });
    (is_absent ? without : others).push_back(world.variables[id].room);
  }
  const std::string& name = world.variables[thing].name;
  if (others.empty()) return name + " lies nowhere";
  return others.size() < without.size()
             ? fmt::format("{} lies nowhere but perhaps in {}", name, any_of(rooms_of(world), others))
             : fmt::format("{} does not lie in {}", name, any_of(rooms_of(world), without));
}

}  // namespace

std::string phrase(const World& world, VariableId variable, const std::vector<Value>& values, bool negated) {
  const Variable& subject = world.variables[variable];
  const Domain& domain = world.domain(variable);
  const char* const maybe_not = negated ? "not " : "";
  if (values.empty()) return fmt::format("{} has {} value", subject.name, negated ? "any" : "no");
  const bool is_on = (values[0] != 0) != negated;
  switch (subject.role) {
    case Role::room:
      if (subject.is_stand_in) return phrase_rivals(domain, values, negated);
      return fmt::format("you are {}in {}", maybe_not, any_of(domain, values));
    case Role::place: return phrase_place(subject, domain, values, negated);
    case Role::flag: return fmt::format("{} is {}set", in_quotes(subject.name), is_on ? "" : "not ");
    case Role::mark: return fmt::format("{} {}", subject.name, is_on ? "is used up" : "is still unused");
    case Role::hand: return fmt::format("you {} {}", is_on ? "have" : "do not have", subject.name);
    case Role::floor: {
      const bool is_endless = !negated && values.front() > 1;
      return fmt::format("{} {} in {}{}", subject.name, is_on ? "lies" : "does not lie",
                         rooms_of(world)[subject.room].name, is_endless ? ", in endless supply" : "");
    }
    case Role::fact:
      if (domain.size() == 2 || values == std::vector<Value>{0})
        return fmt::format("{} {}", subject.name, is_on ? "holds" : "does not hold");
      return fmt::format("the count of {} is {}{}", subject.name, maybe_not, any_of(domain, values));
    case Role::rivals: return phrase_rivals(domain, values, negated);
    case Role::choice:
    case Role::counter: break;
  }
  return fmt::format("{} is {}{}", subject.name, maybe_not,
                     as_range(domain, values).value_or(any_of(domain, values)));
}

std::string phrase(const World& world, const Test& test) {
  if (!test.same_as) return phrase(world, test.variable, test.values, test.negated);
  const Variable& other = world.variables[*test.same_as];
  const bool or_carried = test.values.size() == 1 &&
                          world.domain(test.variable)[test.values[0]].kind == DomainValue::Kind::carried;
  if (other.role == Role::room && or_carried) {
    return fmt::format("{} is {} reach", world.variables[test.variable].name,
                       test.negated ? "out of" : "within");
  }
  std::string meets =
      fmt::format("{} is {}{}", world.variables[test.variable].name, test.negated ? "not " : "",
                  other.role == Role::room ? "where you are" : "the same as " + other.name);
  if (test.values.empty()) return meets;
  return fmt::format("{} {} {}", meets, test.negated ? "and" : "or",
                     phrase(world, test.variable, test.values, test.negated));
}

std::string phrase(const World& world, const Condition& condition) {
  std::vector<std::string> phrases;
  std::set<VariableId> absent;
  for (const Test& test : condition) {
    const VariableId thing = world.variables[test.variable].thing;
    if (!says_no_copy(world, test)) {
      phrases.push_back(phrase(world, test));
    } else if (absent.insert(thing).second) {
      phrases.push_back(phrase_absence(world, thing, condition));
    }
  }
  if (phrases.size() > 1) phrases.back().insert(0, "and ");
  return fmt::format("{}", fmt::join(phrases, ", "));
}

std::vector<std::string> phrase_changes(const World& world, const State& before, const State& after) {
  std::vector<std::string> changes;
  for (const VariableId variable : world.variables.ids()) {
    if (before[variable] != after[variable]) changes.push_back(phrase(world, variable, {after[variable]}));
  }
  return changes;
}

}  // namespace clew
