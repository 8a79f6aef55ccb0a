#include "worlds/formats/dungeon/compile/deck.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "support/text.hpp"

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

Deck::Deck(Tabletop& table, Agenda& agenda)
    : table_(table), agenda_(agenda), scenario_(table.scenario), cast_order_(scenario_.cards.size()) {
  for (const Card& card : scenario_.cards) {
    features_.push_back(
        table_.world.features.add({.kind = Feature::Kind::card,
                                   .id = card.id,
                                   .description = fmt::format("the card {}", in_quotes(card.id)),
                                   .source = card.source}));
  }
  std::iota(cast_order_.begin(), cast_order_.end(), 0);
  const int sign = scenario_.cast_order == Scenario::CastOrder::highest_mana_value ? -1 : 1;
  std::ranges::stable_sort(cast_order_, {},
                           [&](std::size_t card) { return sign * scenario_.cards[card].mana_value; });
}

Condition Deck::nothing_above(int chapter) const {
  Condition tests;
  for (std::size_t i = 0; i < scenario_.cards.size(); ++i) {
    if (scenario_.cards[i].chapter > chapter)
      tests.push_back(equals(table_.in_library[i], 0, scenario_.cards[i].source));
  }
  return tests;
}

void Deck::offer_reveals(const Slot& slot) {
  const Span at = slot.source;
  const Test is_full = table_.at_least(table_.held, scenario_.reserve_capacity, scenario_.reserve_source);
  Test has_room = table_.at_least(table_.held, 0, scenario_.reserve_source);
  has_room.values.pop_back();
  for (std::size_t i = 0; i < scenario_.cards.size(); ++i) {
    const Card& card = scenario_.cards[i];
    const VariableId left = table_.in_library[i];
    const Deed deed{.label = fmt::format("reveal {}", card.id),
                    .source = card.source,
                    .needs = {table_.at_least(left, 1, card.source), has_room},
                    .die = Die::reveal,
                    .weight_from = left};
    const std::vector<Step> steps{shift(left, -1, at), shift(table_.in_reserve[i], 1, at),
                                  shift(table_.held, 1, at)};
    agenda_.offer(deed, slot, nothing_above(card.chapter), steps);
    for (int top = card.chapter + 1; top <= kChapters && scenario_.when_empty == Scenario::WhenEmpty::recycle;
         ++top)
      agenda_.offer(deed, slot,
                    joined({equals(table_.mixed, static_cast<Value>(top - 1), at)}, nothing_above(top)),
                    steps);
  }

  const Deed nothing{"reveal nothing", at};
  const Condition is_empty = joined({has_room}, nothing_above(0));
  agenda_.offer(nothing, slot, {is_full}, {});
  if (scenario_.when_empty == Scenario::WhenEmpty::recycle) return offer_recycling(slot, is_empty);
  agenda_.offer(nothing, slot, is_empty,
                scenario_.when_empty == Scenario::WhenEmpty::nothing
                    ? std::vector<Step>()
                    : std::vector{assign(table_.ran_out, 1, scenario_.library_source)});
}

void Deck::offer_recycling(const Slot& slot, const Condition& is_empty) {
  const Span at = scenario_.library_source;
  for (int open = 1; open <= kChapters; ++open) {
    Test is_open = among(table_.room, {}, at);
    for (Value site = 0; site < scenario_.sites.size(); ++site) {
      if (scenario_.sites[site].chapter == open) is_open.values.push_back(site);
    }
    if (is_open.values.empty()) continue;
    std::vector<Step> steps;
    for (std::size_t i = 0; i < scenario_.cards.size(); ++i) {
      if (scenario_.cards[i].chapter > open) continue;
      extend(steps, {assign(table_.in_library[i], static_cast<Value>(scenario_.cards[i].quantity), at),
                     assign(table_.in_reserve[i], 0, at)});
    }
    if (steps.empty()) {
      agenda_.offer({"reveal nothing", slot.source}, slot, {is_open}, {});
      continue;
    }
    extend(steps, {assign(table_.held, 0, at), assign(table_.mixed, static_cast<Value>(open - 1), at),
                   agenda_.go_to(slot.value, at)});
    agenda_.offer({"recycle", at, is_empty}, slot, {is_open}, steps);
  }
}

void Deck::offer_casts(const Slot& slot, int dungeon_turn, bool is_last) {
  const bool is_ranked = scenario_.cast_order != Scenario::CastOrder::random;
  // Of the cards so far: those that can always be cast are absent, and each of the others can be cast.
  Condition none_held;
  Either castable;
  for (const std::size_t i : cast_order_) {
    const Card& card = scenario_.cards[i];
    if (card.second_turn_only && dungeon_turn < 2) continue;
    const VariableId copies = table_.in_reserve[i];
    const Condition needs = joined({table_.at_least(copies, 1, card.source)}, table_.condition(card.needs));
    const Condition first_in_line = is_ranked ? none_held : Condition();
    Action& cast = agenda_.offer({fmt::format("cast {}", card.id), card.source, needs, Die::cast, 1, copies},
                                 slot, first_in_line,
                                 joined({shift(copies, -1, slot.source), shift(table_.held, -1, slot.source)},
                                        table_.steps(card.rules)),
                                 is_ranked ? castable : Either());
    cast.cases.back().shows = {features_[i]};

    // That none of `castable` goes first is left to the case: as ways, it would double with each of them.
    const Condition in_turn =
        joined(agenda_.at(slot), {equals(table_.status, Tabletop::kInPlay, slot.source)});
    table_.world.features[features_[i]].ways.push_back(joined(joined(needs, in_turn), first_in_line));
    card.needs.empty() ? none_held.push_back(equals(copies, 0, card.source)) : castable.push_back(needs);
  }
  offer_pass(slot, none_held, castable, is_last);
}

void Deck::offer_pass(const Slot& slot, const Condition& none_held, const Either& castable, bool is_last) {
  const Span at = slot.source;
  std::vector<Step> steps;
  if (!scenario_.may_starve) {
    steps.push_back(table_.reach(gap_in_reserve(scenario_, false), at, {equals(table_.held, 0, at)}));
    if (is_last)
      steps.push_back(table_.reach(gap_in_reserve(scenario_, true), at,
                                   {table_.at_least(table_.held, scenario_.reserve_capacity, at)}));
  }
  agenda_.offer({"cast nothing", at}, slot, none_held, steps, castable);
}

std::vector<FeatureId> Deck::finish_features() {
  const bool ever_casts = std::ranges::count(scenario_.round, TurnStep::Kind::cast, &TurnStep::kind) > 0;
  for (std::size_t i = 0; i < scenario_.cards.size(); ++i) {
    const Card& card = scenario_.cards[i];
    Feature& feature = table_.world.features[features_[i]];
    if (card.chapter > scenario_.sites.back().chapter) {
      feature.ways.clear();
      feature.why_wayless = fmt::format("no Room or boss phase opens chapter {}", card.chapter);
    } else if (!ever_casts) {
      feature.why_wayless = "the round has no cast step";
    } else {
      feature.why_wayless =
          card.second_turn_only
              ? "its casting window is the second Dungeon turn, and the round casts nothing then"
              : "another card is always cast before it";
    }
  }
  return features_;
}

}  // namespace clew::dungeon
