#include "engine/successor/successor_generator.hpp"

#include <algorithm>

#include "engine/analysis/possible_values.hpp"

namespace clew {

SuccessorGenerator::SuccessorGenerator(const Task& task)
    : SuccessorGenerator(task, possible_values(task), nullptr, std::nullopt) {}

SuccessorGenerator::SuccessorGenerator(const Task& task, const SuccessorGenerator& other)
    : SuccessorGenerator(task, other.possible_, &other.low_, std::nullopt) {}

SuccessorGenerator::SuccessorGenerator(const Task& task, ForWalks walks)
    : SuccessorGenerator(task, possible_values(task), nullptr, std::move(walks)) {}

SuccessorGenerator::SuccessorGenerator(const Task& task, ValueSets possible, const LowVariables* low,
                                       std::optional<ForWalks> walks)
    : task_(task),
      possible_(std::move(possible)),
      low_(low != nullptr ? *low
           : walks        ? LowVariables{{pivot_for_walks(task)}}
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
