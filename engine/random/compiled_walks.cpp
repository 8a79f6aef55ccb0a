#include "engine/random/compiled_walks.hpp"

#include <bit>

namespace clew {
namespace {

ForWalks traps_of(const WalkRules& rules) {
  ForWalks walks;
  for (const KnownTrap& trap : rules.traps) walks.traps.push_back(trap.when);
  return walks;
}

}  // namespace

CompiledWalks::CompiledWalks(const WalkRules& walk_rules)
    : rules(walk_rules), generator(rules.task, traps_of(rules)) {
  const KeyLayout& layout = generator.layout();
  if (const auto variable = rules.task.room_variable()) room = layout.field(*variable);
  for (const Action& action : rules.task.actions) weights.emplace_back(action, layout);
  for (const VariableId variable : rules.task.variables.ids()) {
    if (layout.field(variable).bits > 0) changing.emplace_back(variable, layout.field(variable));
  }
}

std::uint64_t MoveFinder::with_edges(const RuleBank& bank, std::uint64_t taken, const Word* key) {
  const auto changes = [&](const PackedOutcome& outcome) {
    return outcome.weight.in(key) > 0 && walks_.generator.apply(outcome, key, spare_.data());
  };
  taken &= ~bank.stops;
  for (std::uint64_t left = taken & bank.doubtful; left != 0; left &= left - 1) {
    const auto bit = static_cast<unsigned>(std::countr_zero(left));
    if (std::ranges::none_of(walks_.generator.outcomes_of(bank.rules[bit], key), changes))
      taken ^= std::uint64_t{1} << bit;
  }
  return taken;
}

std::pair<MoveFinder::Rules, bool> MoveFinder::on_page(const RulePage& page, const Word* key) {
  const PackedRule** next = listed_.data();
  bool may_stop = false;
  for (const RuleBank& bank : page.banks) {
    std::uint64_t open = bank.taken(bank.guards.holding_by_bytes(key));
    if ((open & bank.doubtful) != 0) [[unlikely]] {
      may_stop = may_stop || (open & bank.stops) != 0;
      open = with_edges(bank, open, key);
    }
    for (const PackedRule* const rules = bank.rules.data(); open != 0; open &= open - 1)
      *next++ = rules + std::countr_zero(open);
  }
  return {{listed_.data(), next}, may_stop || next == listed_.data()};
}

std::pair<MoveFinder::Rules, WalkEnd> MoveFinder::at(const Word* key) {
  const auto [rules, may_stop] = on_page(walks_.generator.page(key), key);
  if (!may_stop) return {rules, {}};
  const WalkEnd end = end_at(walks_.rules, walks_.generator.layout().unpack(key), !rules.empty());
  return {end.stops() ? Rules() : rules, end};
}

}  // namespace clew
