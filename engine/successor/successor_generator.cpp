#include "engine/successor/successor_generator.hpp"

#include <algorithm>

#include "engine/analysis/possible_values.hpp"

namespace clew {
namespace {

constexpr unsigned kMostBits = 22;
// The share of a cell's ids that could be states, if every combination were one.
constexpr double kLeastDensity = 0.15;

VariableId choose_pivot(const Task& task, const ValueSets& possible) {
  if (const auto room = task.room_variable()) return *room;
  IdVector<VariableId, std::size_t> skipped(task.variables.size());
  for (const Action& action : task.actions) {
    for (const Test& test : action.offered) {
      const std::size_t values = possible[test.variable].count();
      if (!test.negated && !test.same_as) {
        skipped[test.variable] += 100 - 100 * std::min(test.values.size(), values) / values;
      }
    }
  }
  return static_cast<VariableId>(std::ranges::max_element(skipped) - skipped.begin());
}

/// The outcome's one step that is more than narration, if it has just one.
const Step* lone_step(const Outcome& outcome) {
  const auto writes = [](const Step& step) { return step.kind != Step::Kind::say; };
  return std::ranges::count_if(outcome.steps, writes) == 1 ? &*std::ranges::find_if(outcome.steps, writes)
                                                           : nullptr;
}

std::vector<VariableId> moved_alone_both_ways(const Task& task) {
  IdVector<VariableId, bool> leaves(task.variables.size());
  IdVector<VariableId, bool> returns(task.variables.size());
  for (const Action& action : task.actions) {
    for (const Case& option : action.cases) {
      for (const Outcome& outcome : option.outcomes) {
        const Step* step = lone_step(outcome);
        if (step == nullptr) continue;
        const bool to_any = step->kind != Step::Kind::set;
        if (to_any || step->value != task.start[step->variable]) leaves[step->variable] = true;
        if (to_any || step->value == task.start[step->variable]) returns[step->variable] = true;
      }
    }
  }
  std::vector<VariableId> variables;
  for (const VariableId variable : task.variables.ids()) {
    if (leaves[variable] && returns[variable]) variables.push_back(variable);
  }
  return variables;
}

LowVariables choose_low_variables(const Task& task, const ValueSets& possible) {
  LowVariables low;
  double density = 1;
  const auto consider = [&](VariableId variable) {
    const std::size_t values = possible[variable].count();
    const auto bits = static_cast<unsigned>(std::bit_width(values - 1));
    const double then = density * static_cast<double>(values) / static_cast<double>(std::size_t{1} << bits);
    if (!low.variables.empty() && (bits == 0 || low.bits + bits > kMostBits || then < kLeastDensity)) return;
    low.variables.push_back(variable);
    low.bits = std::min(low.bits + bits, kMostBits);
    density = then;
  };
  consider(choose_pivot(task, possible));
  for (const VariableId variable : moved_alone_both_ways(task)) {
    if (variable != low.variables.front()) consider(variable);
  }
  return low;
}

/// A variable that others are compared with, since guard tables can do that only with the pivot. Failing
/// that, the one that leaves the fewest cases on its fullest page.
VariableId pivot_for_walks(const Task& task) {
  IdVector<VariableId, std::size_t> compared(task.variables.size());
  IdVector<VariableId, std::size_t> tied(task.variables.size());
  IdVector<VariableId, std::vector<std::size_t>> tied_to(task.variables.size());
  const auto count = [&](const Condition& condition, std::size_t cases) {
    for (const Test& test : condition) {
      if (test.same_as) ++compared[*test.same_as];
      if (test.same_as || test.negated) continue;
      tied[test.variable] += cases;
      tied_to[test.variable].resize(task.domain(test.variable).size());
      for (const Value value : test.values) tied_to[test.variable][value] += cases;
    }
  };
  for (const Action& action : task.actions) {
    count(action.offered, action.cases.size());
    for (const Case& option : action.cases) count(option.when, 1);
  }
  for (const VariableId variable : task.variables.ids()) {
    if (!tied_to[variable].empty()) tied[variable] -= std::ranges::max(tied_to[variable]);
  }
  const auto& merits = std::ranges::max(compared) > 0 ? compared : tied;
  return static_cast<VariableId>(std::ranges::max_element(merits) - merits.begin());
}

}  // namespace

SuccessorGenerator::SuccessorGenerator(const Task& task, std::optional<ForWalks> walks,
                                       const SuccessorGenerator* other)
    : task_(task),
      possible_(other != nullptr ? other->possible_ : possible_values(task)),
      low_(other != nullptr ? other->low_
           : walks          ? LowVariables{{pivot_for_walks(task)}}
                            : choose_low_variables(task, possible_)),
      layout_(possible_, low_.variables, walks.has_value()),
      pivot_(layout_, low_.variables.front()),
      pages_(pivot_),
      compiler_(task, layout_, pivot_, std::move(walks)) {}

const Ending* SuccessorGenerator::expand_labelled(const Word* key, std::vector<ActionId>& actions,
                                                  std::vector<Word>& targets) const {
  const std::size_t words = layout_.words();
  actions.clear();
  const Ending* ending = for_each_rule(page(key), key, [&](const PackedRule& rule) {
    targets.resize((actions.size() + most_results()) * words);
    actions.insert(actions.end(), write_results(rule, key, &targets[actions.size() * words]), rule.action);
  });
  targets.resize(actions.size() * words);
  return ending;
}

const Ending* SuccessorGenerator::ending_of(const Word* key) const {
  for (const RuleBank& bank : page(key).banks) {
    if (bank.stops == 0) break;
    if (const Ending* ending = ending_among(bank, bank.guards.holding(key), key)) return ending;
  }
  return nullptr;
}

std::vector<Move> SuccessorGenerator::moves_from(const State& state) const {
  std::vector<ActionId> actions;
  std::vector<Word> targets;
  expand_labelled(layout_.key_of(state).data(), actions, targets);
  std::vector<Move> moves;
  for (std::size_t i = 0; i < actions.size(); ++i)
    moves.push_back({actions[i], layout_.unpack(&targets[i * layout_.words()])});
  return moves;
}

SuccessorGenerator::CasesSeen SuccessorGenerator::cases_seen() const {
  CasesSeen seen{.perhaps_taken = compiler_.untracked()};
  for (const auto& page : pages_.made()) {
    for (const RuleBank& bank : page->banks) {
      for (std::size_t bit = 0; bit < bank.cases.size(); ++bit) {
        if ((bank.fired >> bit & 1) != 0 && bank.cases[bit] != nullptr) seen.taken.push_back(bank.cases[bit]);
      }
    }
  }
  return seen;
}

std::size_t SuccessorGenerator::write_results(const PackedRule& rule, const Word* key, Word* out) const {
  const std::size_t words = layout_.words();
  if (rule.is_constant()) return rule.effect.patch(key, out, words) ? 1 : 0;
  std::size_t count = 0;
  for (const PackedOutcome& outcome : outcomes_of(rule, key)) {
    Word* const next = out + count * words;
    if (outcome.weight.in(key) > 0 && apply(outcome, key, next) && is_first_of_its_value(out, next, words))
      ++count;
  }
  return count;
}

bool SuccessorGenerator::apply(const PackedOutcome& outcome, const Word* key, Word* next) const {
  if (outcome.effect) return outcome.effect->apply(key, next, layout_.words());
  layout_.pack(state_after(task_, *outcome.source, layout_.unpack(key)), next);
  return !std::equal(key, key + layout_.words(), next);
}

const Ending* SuccessorGenerator::ending_among(const RuleBank& bank, std::uint64_t holding,
                                               const Word* key) const {
  if ((holding & bank.stops) == 0) return nullptr;
  const Ending* ending = bank.endings[static_cast<unsigned>(std::countr_zero(holding))];
  return ending != nullptr ? ending : clew::ending_of(task_, layout_.unpack(key));
}

std::span<const PackedOutcome> SuccessorGenerator::outcomes_by_interpreter(const PackedRule& rule,
                                                                           const Word* key) const {
  const Action& action = task_.actions[rule.action];
  const Case* option = case_taken(action, layout_.unpack(key));
  if (option == nullptr) return {};
  return rule.outcomes[option - action.cases.data()];
}

}  // namespace clew
