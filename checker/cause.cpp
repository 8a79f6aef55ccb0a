#include "checker/cause.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "worlds/interpreter.hpp"
#include "worlds/phrasing.hpp"

namespace clew {
namespace {

Condition without(Condition condition, std::size_t position) {
  condition.erase(condition.begin() + static_cast<std::ptrdiff_t>(position));
  return condition;
}

/// Drops facts in order, keeping each that is the last to rule out one of `examples`.
Condition fewest_facts(const Condition& facts, const std::vector<State>& examples) {
  std::vector<std::size_t> ruled_out_by;
  ruled_out_by.reserve(examples.size());
  for (const State& example : examples) {
    ruled_out_by.push_back(static_cast<std::size_t>(
        std::ranges::count_if(facts, [&](const Test& fact) { return !holds(fact, example); })));
  }
  Condition kept;
  for (const Test& fact : facts) {
    bool needed = false;
    for (std::size_t i = 0; i < examples.size(); ++i) {
      needed = needed || (ruled_out_by[i] == 1 && !holds(fact, examples[i]));
    }
    if (needed) {
      kept.push_back(fact);
      continue;
    }
    for (std::size_t i = 0; i < examples.size(); ++i) ruled_out_by[i] -= holds(fact, examples[i]) ? 0U : 1U;
  }
  return kept;
}

/// All of `kept`, and the fewest of `facts` with which it holds in no safe state. `examples` are safe states
/// that meet `kept`.
Condition narrowed(const Condition& kept, const Condition& facts, std::vector<State> examples,
                   Solution& solution) {
  // A pass over all states for each fact would be slow. So facts are dropped against a few safe states, and
  // one pass either confirms the result or finds more. Which it finds has no effect on the result.
  for (;;) {
    Condition cause = fewest_facts(facts, examples);
    cause.insert(cause.end(), kept.begin(), kept.end());
    const std::vector<State> more = solution.safe_examples(cause);
    if (more.empty()) return cause;
    if (holds(facts, more.front())) throw std::logic_error("a safe state is held to be hopeless");
    examples.insert(examples.end(), more.begin(), more.end());
  }
}

}  // namespace

CauseFinder::CauseFinder(const Model& model, Requirement requirement, Budget& budget)
    : model_(model),
      requirement_(requirement),
      budget_(budget),
      possible_(possible_values(model, sets_of(model, model.start))),
      is_read_(model.variables.size()) {
  const auto note = [&](const Condition& condition) {
    for (const Test& test : condition) is_read_[test.variable] = true;
  };
  for (const Action& action : model.actions) {
    note(action.offered);
    for (const Case& option : action.cases) note(option.when);
  }
}

bool CauseFinder::is_hopeless(const State& state) const {
  return ending_of(model_, state) == nullptr &&
         !may_meet(model_, requirement_, possible_values(model_, sets_of(model_, state)));
}

Condition CauseFinder::facts_of(const FatalMove& move) const {
  Condition facts;
  for (const VariableId variable : model_.variables.ids()) {
    if (possible_[variable].count() > 1) {
      facts.push_back({.variable = variable, .values = {move.to[variable]}});
    }
  }
  // A fact that holds explains more than one that does not. So does what the move changed, and where a thing
  // is says more than a flag does.
  std::ranges::stable_sort(facts, {}, [&](const Test& fact) {
    const Role role = model_.variables[fact.variable].role;
    const bool is_there = role != Role::fact || fact.values.front() != 0;
    return std::tuple(is_there, bool{is_read_[fact.variable]},
                      move.from[fact.variable] != move.to[fact.variable],
                      role == Role::place || role == Role::hand || role == Role::floor, role == Role::room,
                      role != Role::mark);
  });
  return facts;
}

// Halving finds the few facts that matter among hundreds in a few dozen trials.
void CauseFinder::drop_harmless(ValueSets& sets, std::span<const Test> facts, const State& state,
                                Condition& kept) const {
  budget_.require();
  for (const Test& fact : facts) sets[fact.variable] = possible_[fact.variable];
  if (!may_meet(model_, requirement_, possible_values(model_, sets))) return;
  for (const Test& fact : facts) sets[fact.variable].reset().set(state[fact.variable]);
  if (facts.size() == 1) return kept.push_back(facts.front());
  drop_harmless(sets, facts.first(facts.size() / 2), state, kept);
  drop_harmless(sets, facts.subspan(facts.size() / 2), state, kept);
}

std::optional<Condition> CauseFinder::dooming_facts(const FatalMove& move) const {
  if (!is_hopeless(move.to)) return std::nullopt;
  ValueSets sets = sets_of(model_, move.to);
  Condition kept;
  drop_harmless(sets, facts_of(move), move.to, kept);
  return kept;
}

std::optional<Condition> CauseFinder::evident_cause(const FatalMove& move) const {
  auto facts = dooming_facts(move);
  if (!facts) return std::nullopt;
  // "The game is not over" goes without saying.
  std::erase_if(*facts, [&](const Test& fact) {
    return possible_[fact.variable].count() == 2 &&
           std::ranges::any_of(model_.endings, [&](const Ending& ending) {
             const Condition& when = ending.when;
             return when.size() == 1 && when[0].variable == fact.variable && !when[0].same_as &&
                    may_hold(when, possible_);
           });
  });
  return facts;
}

Condition CauseFinder::minimal_cause(const FatalMove& move, Solution& solution) const {
  const auto evident = evident_cause(move);
  if (!evident) return narrowed({}, facts_of(move), {move.from}, solution);
  // A player who cannot win, but must soon lose, is then not stuck.
  const bool may_be_safe =
      requirement_ == Requirement::win_or_loss && !std::ranges::all_of(model_.endings, &Ending::won);
  if (may_be_safe) {
    Condition others = facts_of(move);
    std::erase_if(others, [&](const Test& fact) { return mentions(*evident, fact.variable); });
    std::vector<State> examples = solution.safe_examples(*evident);
    if (!examples.empty()) return narrowed(*evident, others, std::move(examples), solution);
    // Such a state may be among those not seen. Only this very one is known to be stuck.
    if (!solution.is_complete()) return facts_of(move);
  }
  return solution.is_complete() ? narrowed({}, *evident, {move.from}, solution) : *evident;
}

void CauseFinder::widen(Condition& cause, ActionId action, Solution& solution) const {
  std::vector<ValueSet> refused;
  for (const Test& fact : cause) refused.emplace_back(possible_[fact.variable].size());
  for (bool widened = true; std::exchange(widened, false);) {
    for (std::size_t i = 0; i < cause.size(); ++i) {
      const Condition rest = without(cause, i);
      ValueSet wanted = solution.fatal_values(action, rest, cause[i].variable) - refused[i];
      for (const Value value : cause[i].values) wanted.reset(value);
      if (wanted.none()) continue;
      refused[i] |= solution.safe_values(rest, cause[i].variable);
      wanted -= refused[i];
      widened = widened || wanted.any();
      for (const Value value : cause[i].values) wanted.set(value);
      cause[i].values = values_in(wanted);
    }
  }
}

std::string CauseFinder::words_for(Condition cause) const {
  return clew::words_for(model_, possible_, std::move(cause));
}

std::string words_for(const Model& model, const ValueSets& possible, Condition cause) {
  std::ranges::sort(cause, {}, [&](const Test& fact) {
    return std::pair(model.variables[fact.variable].role == Role::room, fact.variable);
  });
  for (Test& fact : cause) {
    ValueSet others = possible[fact.variable];
    for (const Value value : fact.values) others.reset(value);
    if (others.any() && others.count() < fact.values.size()) {
      fact = {.variable = fact.variable, .values = values_in(others), .negated = true};
    }
  }
  return phrase(model, cause);
}

}  // namespace clew
