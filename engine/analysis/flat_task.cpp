#include "engine/analysis/flat_task.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <span>

#include "engine/analysis/possible_values.hpp"
#include "engine/analysis/steps.hpp"

namespace clew {
namespace {

template <class List>
auto position_of(List& list, VariableId variable) {
  return std::partition_point(list.begin(), list.end(),
                              [&](const auto& entry) { return entry.variable < variable; });
}

bool has(const Values& values, Value value) { return std::ranges::binary_search(values, value); }

Values both(const Values& a, const Values& b) {
  const Values& few = a.size() <= b.size() ? a : b;
  const Values& many = a.size() <= b.size() ? b : a;
  Values values;
  std::ranges::copy_if(few, std::back_inserter(values), [&](Value value) { return has(many, value); });
  return values;
}

Values without(const Values& a, const Values& b) {
  Values values;
  std::ranges::set_difference(a, b, std::back_inserter(values));
  return values;
}

void write(Rule& rule, VariableId variable, Value value) {
  const auto at = position_of(rule.writes, variable);
  if (at != rule.writes.end() && at->variable == variable) {
    at->value = value;
  } else {
    rule.writes.insert(at, {variable, value});
  }
}

/// Rules in the making: the states in which play has gone one way so far, and what it has written.
using Branches = std::vector<Rule>;

/// Runs conditions and steps on branches, splitting a branch wherever its states would part ways.
class Splitter {
 public:
  Splitter(const FlatTask& flat, Effort* effort) : flat_(flat), effort_(effort) {}

  /// The parts of `branches` that meet `condition`. The others are added to `rest`, unless it is null.
  Branches meeting(Branches branches, const Condition& condition, Branches* rest) const {
    for (const Test& test : condition) {
      Branches passed;
      for (const Rule& branch : branches)
        split(branch, test, test.negated ? rest : &passed, test.negated ? &passed : rest);
      branches = std::move(passed);
    }
    return branches;
  }

  Branches after(Branches branches, const std::vector<Step>& steps, const Task& task) const {
    for (const Step& step : steps) {
      if (!is_write(step)) continue;
      const std::size_t before = branches.size();
      Branches next;
      for (Rule& branch : meeting(std::move(branches), step.when, &next)) {
        if (step.kind == Step::Kind::set) {
          write(next.emplace_back(std::move(branch)), step.variable, step.value);
          continue;
        }
        for (const Value value : now(branch, operand_of(step))) {
          add(&next, branch, operand_of(step), {value});
          write(next.back(), step.variable, value_written(task, step, value));
        }
      }
      branches = std::move(next);
      if (branches.size() >= 2 * before) refuse_runaway(before, {&step + 1, steps.data() + steps.size()});
    }
    return branches;
  }

 private:
  /// Thousands of branches that still double with each step, and many steps to go, would only fill the
  /// memory.
  void refuse_runaway(std::size_t branches, std::span<const Step> to_come) const {
    constexpr std::size_t kManyBranches = 4096;
    constexpr std::ptrdiff_t kManySteps = 12;
    const auto forks = [](const Step& step) { return is_write(step) && !step.when.empty(); };
    if (effort_ == nullptr || branches < kManyBranches || std::ranges::count_if(to_come, forks) < kManySteps)
      return;
    effort_->budget().stop(Stop::capacity);
    throw OutOfBudget{};
  }

  [[nodiscard]] Values now(const Rule& branch, VariableId variable) const {
    const auto value = written(branch, variable);
    return value ? Values{*value} : flat_.allowed(branch.guard, variable);
  }

  /// `values` are some of those that the variable has now.
  bool add(Branches* out, const Rule& branch, VariableId variable, const Values& values) const {
    if (out == nullptr || values.empty()) return false;
    if (effort_ != nullptr) effort_->spend(2 + branch.guard.size() + values.size() / 16);
    narrow(out->emplace_back(branch), variable, values);
    return true;
  }

  void narrow(Rule& branch, VariableId variable, const Values& values) const {
    if (!written(branch, variable)) flat_.narrow(branch.guard, variable, values);
  }

  void split(const Rule& branch, const Test& test, Branches* matching, Branches* others) const {
    Values pinned;
    const auto view = [&](VariableId variable) -> const Values& {
      const auto value = written(branch, variable);
      return value ? pinned = {*value} : flat_.allowed(branch.guard, variable);
    };
    if (test.same_as == test.variable) return (void)add(matching, branch, test.variable, view(test.variable));
    add(matching, branch, test.variable, both(view(test.variable), test.values));
    if (!test.same_as && others == nullptr) return;
    const Values unlisted = without(view(test.variable), test.values);
    if (!test.same_as) return (void)add(others, branch, test.variable, unlisted);

    const Values& partner = view(*test.same_as);
    const Values shared = both(unlisted, partner);
    add(others, branch, test.variable, without(unlisted, shared));
    for (const Value value : shared) {
      if (add(matching, branch, test.variable, {value})) narrow(matching->back(), *test.same_as, {value});
      if (partner.size() > 1 && add(others, branch, test.variable, {value}))
        narrow(others->back(), *test.same_as, without(partner, {value}));
    }
  }

  const FlatTask& flat_;
  Effort* effort_;
};

/// The parts of `rules` that do not give the same result as `other`.
Branches unlike(const Splitter& splitter, Branches rules, const Rule& other) {
  Branches kept;
  for (Rule& rule : rules) {
    Condition alike = as_condition(other.guard);
    bool may_be_alike = true;
    const auto compare = [&](const Rule& a, const Rule& b) {
      for (const Write& one : a.writes) {
        const auto value = written(b, one.variable);
        if (!value) alike.push_back({one.variable, {one.value}});
        may_be_alike = may_be_alike && (!value || value == one.value);
      }
    };
    compare(rule, other);
    compare(other, rule);
    Branches parts;
    // The condition is about the state before, so it is put to the guard alone.
    if (!may_be_alike || splitter.meeting({Rule{rule.action, rule.guard}}, alike, &parts).empty()) {
      kept.push_back(std::move(rule));
      continue;
    }
    for (Rule& part : parts) kept.push_back({rule.action, std::move(part.guard), rule.writes});
  }
  return kept;
}

void add_outcomes(const Task& task, const Splitter& splitter, const Rule& taken, const Case& option,
                  FlatTask& flat) {
  const std::size_t first = flat.rules.size();
  for (const Outcome& outcome : option.outcomes) {
    const auto happens = where_it_can_happen(outcome);
    if (!happens) continue;
    Branches ends = splitter.after(splitter.meeting({taken}, *happens, nullptr), outcome.steps, task);
    ends = splitter.after(std::move(ends), task.after_move, task);
    for (const Rule& earlier : std::span(flat.rules).subspan(first))
      ends = unlike(splitter, std::move(ends), earlier);
    for (Rule& rule : ends) {
      if (flat.trim(rule)) flat.rules.push_back(std::move(rule));
    }
  }
}

/// How many at the end of `cases` each begin by asking for one room, if those are many.
std::size_t cases_by_room(const FlatTask& flat, std::span<const Case> cases) {
  constexpr std::size_t kMany = 64;
  const auto asks_for_a_room = [&](const Case& option) {
    if (option.when.empty()) return false;
    const Test& test = option.when.front();
    return test.variable == flat.room && test.values.size() == 1 && !test.negated && !test.same_as;
  };
  const auto count = static_cast<std::size_t>(
      std::find_if_not(cases.rbegin(), cases.rend(), asks_for_a_room) - cases.rbegin());
  return count > kMany ? count : 0;
}

void add_action(const Task& task, const Splitter& splitter, ActionId id, FlatTask& flat) {
  const auto may_write = [&](const Outcome& one) {
    return has_write(one.steps) || has_write(task.after_move);
  };
  std::span<const Case> cases = task.actions[id].cases;
  while (!cases.empty() && std::ranges::none_of(cases.back().outcomes, may_write))
    cases = cases.first(cases.size() - 1);
  if (cases.empty()) return;
  // Leaves in `open` the branches that do not take the case.
  const auto add_case = [&](const Case& option, Branches& open) {
    Branches* rest = &option == &cases.back() ? nullptr : &open;
    for (const Rule& taken : splitter.meeting(std::exchange(open, {}), option.when, rest))
      add_outcomes(task, splitter, taken, option, flat);
  };
  Branches anywhere = splitter.meeting({Rule{id}}, task.actions[id].offered, nullptr);
  const std::size_t shared = cases.size() - cases_by_room(flat, cases);
  for (const Case& option : cases.first(shared)) add_case(option, anywhere);
  // Each of these would else be put to the branches of all the other rooms.
  std::map<Value, Branches> by_room;
  for (const Case& option : cases.subspan(shared)) {
    const auto [entry, is_new] = by_room.try_emplace(option.when.front().values.front());
    if (is_new) entry->second = splitter.meeting(anywhere, {option.when.front()}, nullptr);
    add_case(option, entry->second);
  }
}

}  // namespace

const Values& FlatTask::allowed(const Cube& cube, VariableId variable) const {
  const auto at = position_of(cube, variable);
  return at != cube.end() && at->variable == variable ? at->values : possible[variable];
}

const Values& FlatTask::rooms_of(const Cube& cube) const {
  static const Values kOnlyRoom{0};
  return room ? allowed(cube, *room) : kOnlyRoom;
}

std::optional<Value> FlatTask::destination(const Rule& rule) const {
  return room ? written(rule, *room) : std::nullopt;
}

bool FlatTask::is_playing(const State& state) const {
  return std::ranges::any_of(playing, [&](const Cube& cube) { return holds(cube, state); });
}

std::vector<bool> FlatTask::always_read() const {
  std::vector<bool> is_read(possible.size());
  if (room) is_read[index_of(*room)] = true;
  for (const std::vector<Cube>* cubes : {&won, &lost, &playing}) {
    for (const Cube& cube : *cubes) {
      for (const Bound& bound : cube) is_read[index_of(bound.variable)] = true;
    }
  }
  return is_read;
}

bool FlatTask::narrow(Cube& cube, VariableId variable, const Values& values) const {
  Values left = both(allowed(cube, variable), values);
  if (left.empty()) return false;
  const auto at = position_of(cube, variable);
  if (at != cube.end() && at->variable == variable) {
    at->values = std::move(left);
  } else if (left.size() < possible[variable].size()) {
    cube.insert(at, {variable, std::move(left)});
  }
  return true;
}

bool FlatTask::trim(Rule& rule) const {
  std::erase_if(rule.writes, [&](const Write& one) {
    const Values& before = allowed(rule.guard, one.variable);
    return before.size() == 1 && before.front() == one.value;
  });
  return !rule.writes.empty();
}

bool FlatTask::can_end(const Rule& rule) const {
  const auto leads_into = [&](const Cube& ending) {
    bool touches = false;
    for (const Bound& bound : ending) {
      const auto value = written(rule, bound.variable);
      if (value && !has(bound.values, *value)) return false;
      touches = touches || value;
    }
    return touches;
  };
  return std::ranges::any_of(won, leads_into) || std::ranges::any_of(lost, leads_into);
}

std::vector<Cube> FlatTask::cubes_of(const Condition& condition) const {
  std::vector<Cube> cubes;
  for (Rule& branch : Splitter(*this, nullptr).meeting(Branches(1), condition, nullptr))
    cubes.push_back(std::move(branch.guard));
  return cubes;
}

FlatTask flatten(const Task& task, Effort& effort) {
  FlatTask flat{.start = task.start, .room = task.room_variable()};
  for (const ValueSet& set : possible_values(task)) flat.possible.push_back(values_in(set));
  const Splitter splitter(flat, &effort);
  Branches playing(1);
  for (const Ending& ending : task.endings) {
    for (Rule& over : splitter.meeting(std::exchange(playing, {}), ending.when, &playing))
      (ending.won ? flat.won : flat.lost).push_back(std::move(over.guard));
  }
  for (Rule& branch : playing) flat.playing.push_back(std::move(branch.guard));
  for (const ActionId action : task.actions.ids()) add_action(task, splitter, action, flat);
  return flat;
}

bool holds(const Cube& cube, const State& state) {
  return std::ranges::all_of(cube,
                             [&](const Bound& bound) { return has(bound.values, state[bound.variable]); });
}

State state_after(const Rule& rule, State state) {
  for (const Write& one : rule.writes) state[one.variable] = one.value;
  return state;
}

std::optional<Value> written(const Rule& rule, VariableId variable) {
  const auto at = position_of(rule.writes, variable);
  return at != rule.writes.end() && at->variable == variable ? std::optional(at->value) : std::nullopt;
}

Condition as_condition(const Cube& cube) {
  Condition condition;
  for (const Bound& bound : cube) condition.push_back({bound.variable, bound.values});
  return condition;
}

RuleIndex::RuleIndex(const FlatTask& flat) : flat_(flat), by_room_(flat.room_limit()) {
  for (const Rule& rule : flat.rules) {
    const Values& rooms = flat.rooms_of(rule.guard);
    (rooms.size() > 1 ? anywhere_ : by_room_[rooms.front()]).push_back(&rule);
  }
}

std::vector<Move> RuleIndex::moves_from(const State& state) const {
  if (!flat_.is_playing(state)) return {};
  std::vector<const Rule*> rules;
  std::ranges::merge(by_room_[flat_.room_of(state)], anywhere_, std::back_inserter(rules));
  std::vector<Move> moves;
  for (const Rule* rule : rules) {
    const auto changes = [&](const Write& one) { return state[one.variable] != one.value; };
    if (holds(rule->guard, state) && std::ranges::any_of(rule->writes, changes))
      moves.push_back({rule->action, state_after(*rule, state)});
  }
  return moves;
}

}  // namespace clew
