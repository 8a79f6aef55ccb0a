#include "checker/explain/cause.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "worlds/model/building.hpp"
#include "worlds/phrasing.hpp"

namespace clew {
namespace {

constexpr Value kAnyValue = UINT32_MAX;

Condition facts_of(const State& state, const std::vector<VariableId>& variables) {
  Condition facts;
  for (const VariableId variable : variables) facts.push_back({variable, {state[variable]}});
  return facts;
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

/// The fewest of `facts`, which are of `move.to`, that hold in no safe state.
Condition narrowed(const Condition& facts, const FatalMove& move, StateSpace& space) {
  // A pass over all states for each fact would be slow. So facts are dropped against a few safe states, and
  // one pass either confirms the result or finds more. Which it finds has no effect on the result.
  for (std::vector<State> examples{move.from};;) {
    Condition cause = fewest_facts(facts, examples);
    const std::vector<State> more = space.safe_examples(cause);
    if (more.empty()) return cause;
    if (holds(facts, more.front())) throw std::logic_error("a safe state is held to be hopeless");
    examples.insert(examples.end(), more.begin(), more.end());
  }
}

}  // namespace

CauseFinder::CauseFinder(const World& world, Requirement requirement, Budget& budget)
    : world_(world),
      requirement_(requirement),
      budget_(budget),
      spread_(world),
      is_read_(world.variables.size()) {
  possible_ = possible_after(world.start);
  for (const ValueSet& values : possible_) possible_lists_.push_back(values_in(values));
  const auto note = [&](const Condition& condition) {
    for (const Test& test : condition) is_read_[test.variable] = true;
  };
  for (const Action& action : world.actions) {
    note(action.offered);
    for (const Case& option : action.cases) note(option.when);
  }
}

const ValueSets& CauseFinder::possible_after(const State& state) const {
  spread_.start_from(state);
  spread_.spread();
  return spread_.sets();
}

Needs CauseFinder::needs_within(const ValueSets& can_be) const {
  if (!needs_) needs_.emplace(world_, ValueSets());
  return needs_->within(can_be);
}

bool CauseFinder::is_hopeless(const State& state) const {
  if (ending_of(world_, state) != nullptr) return false;
  spread_.start_from(state);
  return !spread_.spread_until(requirement_);
}

std::vector<VariableId> CauseFinder::ranked_variables(const FatalMove& move) const {
  std::array<std::vector<VariableId>, 64> by_rank;
  for (const VariableId variable : world_.variables.ids()) {
    if (possible_lists_[variable].size() < 2) continue;
    // A fact that holds explains more than one that does not. So does what the move changed, and where a
    // thing is says more than a flag does.
    const Role role = world_.variables[variable].role;
    std::size_t rank = 0;
    for (const bool merit : {role != Role::fact || move.to[variable] != 0, bool{is_read_[variable]},
                             move.from[variable] != move.to[variable],
                             role == Role::place || role == Role::hand || role == Role::floor,
                             role == Role::room, role != Role::mark}) {
      rank = 2 * rank + (merit ? 1 : 0);
    }
    by_rank.at(rank).push_back(variable);
  }
  std::vector<VariableId> variables;
  for (const std::vector<VariableId>& some : by_rank) extend(variables, some);
  return variables;
}

bool CauseFinder::try_to_free(VariableId variable, State& pattern) const {
  const Value own = std::exchange(pattern[variable], kAnyValue);
  // Freeing the room sets the whole world going, and a thousand pits all ask the same of it.
  const bool is_worth_keeping = possible_lists_[variable].size() > pattern.size();
  if (!is_worth_keeping || !hopeful_.contains(pattern)) {
    const PossibleValues::Mark before = spread_.mark();
    for (const Value value : possible_lists_[variable]) spread_.add(variable, value);
    if (!spread_.spread_until(requirement_)) return true;
    spread_.undo(before);
    budget_.require();
    if (is_worth_keeping) hopeful_.insert(pattern);
  }
  pattern[variable] = own;
  return false;
}

// Each fixpoint carries on from the last, so all the facts that do not matter cost one pass together.
std::optional<Condition> CauseFinder::dooming_facts(const FatalMove& move) const {
  budget_.require();
  if (!is_hopeless(move.to)) return std::nullopt;
  State pattern = move.to;
  std::vector<VariableId> kept;
  for (const VariableId variable : ranked_variables(move)) {
    if (!try_to_free(variable, pattern)) kept.push_back(variable);
  }
  return facts_of(move.to, kept);
}

std::optional<Condition> CauseFinder::evident_cause(const FatalMove& move) const {
  auto facts = dooming_facts(move);
  if (!facts) return std::nullopt;
  // "The game is not over" goes without saying.
  std::erase_if(*facts, [&](const Test& fact) {
    return possible_lists_[fact.variable].size() == 2 &&
           std::ranges::any_of(world_.endings, [&](const Ending& ending) {
             const Condition& when = ending.when;
             return when.size() == 1 && when[0].variable == fact.variable && !when[0].same_as &&
                    may_hold(when, possible_);
           });
  });
  return facts;
}

Condition CauseFinder::minimal_cause(const FatalMove& move, StateSpace& space) const {
  const auto evident = evident_cause(move);
  // A player who cannot win, but must soon lose, is then not stuck.
  const bool may_be_safe =
      requirement_ == Requirement::win_or_loss && !std::ranges::all_of(world_.endings, &Ending::won);
  if (evident && (!may_be_safe || (space.is_complete() && space.safe_examples(*evident).empty()))) {
    const bool is_plainly_least = evident->size() == 1 && !holds(*evident, move.from);
    return space.is_complete() && !is_plainly_least ? narrowed(*evident, move, space) : *evident;
  }
  Condition facts = facts_of(move.to, ranked_variables(move));
  if (!evident) return narrowed(facts, move, space);
  // The safe states that share the evident facts may all be unseen. Only this very one is known to be stuck.
  if (!space.is_complete() && space.safe_examples(*evident).empty()) return facts;
  std::stable_partition(facts.begin(), facts.end(),
                        [&](const Test& fact) { return !mentions(*evident, fact.variable); });
  return narrowed(facts, move, space);
}

void CauseFinder::widen(Condition& cause, ActionId action, StateSpace& space) const {
  std::vector<ValueSet> refused;
  for (const Test& fact : cause) refused.emplace_back(possible_[fact.variable].size());
  for (bool widened = true; std::exchange(widened, false);) {
    for (std::size_t i = 0; i < cause.size(); ++i) {
      const Condition rest = without_test(cause, i);
      ValueSet wanted = space.fatal_values(action, rest, cause[i].variable) - refused[i];
      for (const Value value : cause[i].values) wanted.reset(value);
      if (wanted.none()) continue;
      refused[i] |= space.safe_values(rest, cause[i].variable);
      wanted -= refused[i];
      widened = widened || wanted.any();
      for (const Value value : cause[i].values) wanted.set(value);
      cause[i].values = values_in(wanted);
    }
  }
}

std::string CauseFinder::words_for(Condition cause) const {
  return clew::words_for(world_, possible_, std::move(cause));
}

std::string words_for(const World& world, const ValueSets& possible, Condition cause) {
  std::ranges::sort(cause, {}, [&](const Test& fact) {
    return std::pair(world.variables[fact.variable].role == Role::room, fact.variable);
  });
  for (Test& fact : cause) {
    ValueSet others = possible[fact.variable];
    for (const Value value : fact.values) others.reset(value);
    if (others.any() && others.count() < fact.values.size()) {
      fact = {.variable = fact.variable, .values = values_in(others), .negated = true};
    }
  }
  return phrase(world, cause);
}

}  // namespace clew
