#include <fmt/format.h>

#include <numeric>

#include "worlds/formats/dungeon/compile/compiler.hpp"

namespace clew::dungeon {
namespace {

Gap gap_in_reserve(const Scenario& scenario, bool is_clogged) {
  return {.id = is_clogged ? "clogged Reserve" : "empty Reserve",
          .check = "reserve",
          .words = {.code = is_clogged ? "reserve-clogs" : "reserve-starves",
                    .headline = is_clogged ? "the Reserve can fill with cards that cannot be cast"
                                           : "the Reserve can starve",
                    .cause = is_clogged ? "the round's last cast step can cast nothing from a full Reserve, "
                                          "so nothing is revealed either"
                                        : "the Dungeon must cast, and its Reserve is empty",
                    .advice = fmt::format(
                        R"({}; or, if that is meant, give the Reserve "when_starved": "pass")",
                        is_clogged ? "give those cards a step in which they can be cast"
                        : scenario.when_empty == Scenario::WhenEmpty::nothing
                            ? R"(give the library "when_empty": "recycle", and reveal as often as you cast)"
                            : "reveal as often as you cast")},
          .source = scenario.reserve_source};
}

}  // namespace

Condition Compiler::nothing_above(int chapter) const {
  Condition tests;
  for (std::size_t i = 0; i < scenario.cards.size(); ++i) {
    if (scenario.cards[i].chapter > chapter)
      tests.push_back(equals(in_library[i], 0, scenario.cards[i].source));
  }
  return tests;
}

void Compiler::offer_reveals(const Slot& slot) {
  const Span at = slot.source;
  const Test is_full = at_least(held, scenario.reserve_capacity, scenario.reserve_source);
  Test has_room = at_least(held, 0, scenario.reserve_source);
  has_room.values.pop_back();
  for (std::size_t i = 0; i < scenario.cards.size(); ++i) {
    const Card& card = scenario.cards[i];
    const VariableId left = in_library[i];
    const ActionSpec spec{.label = fmt::format("reveal {}", card.id),
                          .source = card.source,
                          .needs = {at_least(left, 1, card.source), has_room},
                          .die = Die::reveal,
                          .weight_from = left};
    const std::vector<Step> steps{shift(left, -1, at), shift(in_reserve[i], 1, at), shift(held, 1, at)};
    offer(spec, slot, nothing_above(card.chapter), steps);
    for (int top = card.chapter + 1; top <= kChapters && scenario.when_empty == Scenario::WhenEmpty::recycle;
         ++top)
      offer(spec, slot, joined({equals(mixed, static_cast<Value>(top - 1), at)}, nothing_above(top)), steps);
  }

  const ActionSpec nothing{"reveal nothing", at};
  const Condition is_empty = joined({has_room}, nothing_above(0));
  offer(nothing, slot, {is_full}, {});
  if (scenario.when_empty == Scenario::WhenEmpty::recycle) return offer_recycling(slot, is_empty);
  offer(nothing, slot, is_empty,
        scenario.when_empty == Scenario::WhenEmpty::nothing
            ? std::vector<Step>()
            : std::vector{assign(ran_out, 1, scenario.library_source)});
}

void Compiler::offer_recycling(const Slot& slot, const Condition& is_empty) {
  const Span at = scenario.library_source;
  for (int open = 1; open <= kChapters; ++open) {
    Test is_open = among(room, {}, at);
    for (Value site = 0; site < scenario.sites.size(); ++site) {
      if (scenario.sites[site].chapter == open) is_open.values.push_back(site);
    }
    if (is_open.values.empty()) continue;
    std::vector<Step> steps;
    for (std::size_t i = 0; i < scenario.cards.size(); ++i) {
      if (scenario.cards[i].chapter > open) continue;
      extend(steps, {assign(in_library[i], static_cast<Value>(scenario.cards[i].quantity), at),
                     assign(in_reserve[i], 0, at)});
    }
    if (steps.empty()) {
      offer({"reveal nothing", slot.source}, slot, {is_open}, {});
      continue;
    }
    extend(steps,
           {assign(held, 0, at), assign(mixed, static_cast<Value>(open - 1), at), go_to(slot.value, at)});
    offer({"recycle", at, is_empty}, slot, {is_open}, steps);
  }
}

void Compiler::offer_casts(const Slot& slot, int dungeon_turn, bool is_last) {
  const bool is_ranked = scenario.cast_order != Scenario::CastOrder::random;
  std::vector<std::size_t> cast_order(scenario.cards.size());
  std::iota(cast_order.begin(), cast_order.end(), 0);
  const int sign = scenario.cast_order == Scenario::CastOrder::highest_mana_value ? -1 : 1;
  std::ranges::stable_sort(cast_order, {},
                           [&](std::size_t card) { return sign * scenario.cards[card].mana_value; });
  // Of the cards so far: those that can always be cast are absent, and each of the others can be cast.
  Condition none_held;
  Either castable;
  for (const std::size_t i : cast_order) {
    const Card& card = scenario.cards[i];
    if (card.second_turn_only && dungeon_turn < 2) continue;
    const VariableId copies = in_reserve[i];
    const Condition needs = joined({at_least(copies, 1, card.source)}, tests_for(card.needs));
    const Condition first_in_line = is_ranked ? none_held : Condition();
    Action& cast = offer(
        {fmt::format("cast {}", card.id), card.source, needs, Die::cast, 1, copies}, slot, first_in_line,
        joined({shift(copies, -1, slot.source), shift(held, -1, slot.source)}, steps_for(card.rules)),
        is_ranked ? castable : Either());
    cast.cases.back().shows = {card_features_[i]};

    // That none of `castable` goes first is left to the case: as ways, it would double with each of them.
    const Condition in_turn = joined(is_turn_of(slot), {equals(status, kInPlay, slot.source)});
    if (card.chapter <= scenario.sites.back().chapter)
      world.features[card_features_[i]].ways.push_back(joined(joined(needs, in_turn), first_in_line));
    card.needs.empty() ? none_held.push_back(equals(copies, 0, card.source)) : castable.push_back(needs);
  }

  const Span at = slot.source;
  std::vector<Step> steps;
  if (!scenario.may_starve) {
    steps.push_back(reach(gap_in_reserve(scenario, false), at, {equals(held, 0, at)}));
    if (is_last)
      steps.push_back(
          reach(gap_in_reserve(scenario, true), at, {at_least(held, scenario.reserve_capacity, at)}));
  }
  offer({"cast nothing", at}, slot, none_held, steps, castable);
}

}  // namespace clew::dungeon
