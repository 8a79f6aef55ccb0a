#include "worlds/formats/dungeon/compile/turn_order.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clew::dungeon {

Slot Agenda::add_slot(const std::string& id, std::string name, Span at, const Requisites& only_if) {
  Domain& slots = table_.world.domains[table_.world.variables[table_.step].domain];
  slots.push_back({fmt::format("{}:{}", slots.size(), id), std::move(name)});
  return {static_cast<Value>(slots.size() - 1), at, table_.condition(only_if)};
}

Condition Agenda::at(const Slot& slot) const {
  return joined({equals(table_.step, slot.value, slot.source)}, slot.only_if);
}

Action& Agenda::offer(const Deed& deed, const Slot& slot, const Condition& when,
                      const std::vector<Step>& steps, const Either& unless) {
  auto& actions = table_.world.actions;
  const auto [known, is_new] = by_label_.try_emplace(deed.label, static_cast<ActionId>(actions.size()));
  if (is_new) {
    actions.add({.label = deed.label,
                 .offered = joined({among(table_.step, {}, slot.source),
                                    equals(table_.status, Tabletop::kInPlay, deed.source)},
                                   deed.needs),
                 .automatic = deed.die != Die::party,
                 .source = deed.source,
                 .weight = deed.weight,
                 .weight_from = deed.weight_from,
                 .die = static_cast<std::uint8_t>(deed.die)});
  }
  Action& action = actions[known->second];
  std::vector<Value>& slots = action.offered.front().values;
  if (!std::ranges::binary_search(slots, slot.value))
    slots.insert(std::ranges::upper_bound(slots, slot.value), slot.value);

  const auto add_case = [&](const Condition& condition, std::vector<Step> done) {
    action.cases.push_back(certain(joined(at(slot), condition), std::move(done), deed.source));
    table_.size.add(bytes_of(action.cases.back().when), deed.source);
  };
  for (const Condition& bar : unless) add_case(bar, {});
  std::vector<Step> all = steps;
  const auto jumps = [&](const Step& step) {
    return step.kind == Step::Kind::set && step.variable == table_.step && step.when.empty();
  };
  if (std::ranges::none_of(steps, jumps)) all.insert(all.begin(), go_to(slot.value + 1, slot.source));
  add_case(when, std::move(all));
  return action;
}

}  // namespace clew::dungeon
