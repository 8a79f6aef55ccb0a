#include <fmt/format.h>

#include <numeric>
#include <span>

#include "support/text.hpp"
#include "worlds/formats/dungeon/compile/compiler.hpp"
#include "worlds/source/words.hpp"

namespace clew::dungeon {
namespace {

std::vector<std::string> assumptions_of(const Scenario& scenario) {
  std::vector<std::string> sentences{
      "hands, mana, priority, targets and exact combat are left out: cards, rolls and the Party's turns do "
      "just what their simulation values say, which are approximations with no authority over rules text",
      fmt::format("the battlefield is two totals of pressure, lasting and roombound, of at most {} each; the "
                  "Party's life never rises above {}",
                  scenario.pressure_cap, scenario.party_life)};
  if (scenario.when_empty == Scenario::WhenEmpty::recycle)
    sentences.emplace_back("recycling shuffles every card of the open chapters back, wherever it is");
  return sentences;
}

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

class Compiler : RuleBuilder {
 public:
  using RuleBuilder::RuleBuilder;

  World run() && {
    world.about = {.id = scenario.id, .title = scenario.title, .intro = scenario.intro};
    world.requirement = Requirement::ending;
    world.assumptions = assumptions_of(scenario);
    add_card_features();
    add_endings(add_round());
    add_checks();
    add_stalls();
    size.require_room_to_work();
    return std::move(world);
  }

 private:
  [[nodiscard]] Test is_in(Value site) const { return equals(room, site, scenario.sites[site].source); }

  /// Gives what holds between two rounds.
  Condition add_round() {
    const Span opening = scenario.sites.front().source;
    offer({"set up", opening}, add_slot("set-up", "the setup", opening), {}, enter(0));
    for (int card = 0; card < scenario.starting_cards; ++card)
      offer_reveals(add_slot("deal", "a card for the opening Reserve", scenario.reserve_source));
    const Slot before = add_slot("begin", "the first round", opening);
    for (const TurnStep& step : scenario.round) add_turn_step(step);
    const Slot after = add_slot("begin", "a new round", opening);

    const Span at = scenario.round.empty() ? opening : scenario.round.front().source;
    for (const Slot* slot : {&before, &after}) {
      offer({"begin round", at}, *slot, {}, {go_to(before.value + 1, at), shift(rounds, 1, at)})
          .starts_round = true;
    }
    return is_turn_of(after);
  }

  void add_turn_step(const TurnStep& step) {
    const std::string name =
        step.dungeon_turn == 0 ? in_quotes(step.id)
                               : fmt::format("{} of Dungeon turn {}", in_quotes(step.id), step.dungeon_turn);
    const Slot slot = add_slot(step.id, name, step.source, step.only_if);
    switch (step.kind) {
      case TurnStep::Kind::party_turn: add_party_turn(step, slot); break;
      case TurnStep::Kind::focus_roll:
        add_roll(slot, scenario.focus_roll, Die::focus, "focus roll", {});
        break;
      case TurnStep::Kind::lair_roll:
        for (Value site = 0; site < scenario.sites.size(); ++site)
          add_roll(slot, scenario.sites[site].lair_roll, Die::lair, scenario.sites[site].id + " roll",
                   {is_in(site)});
        break;
      case TurnStep::Kind::reveal: offer_reveals(slot); break;
      case TurnStep::Kind::cast: {
        const std::span later(&step + 1, scenario.round.data() + scenario.round.size());
        offer_casts(slot, step.dungeon_turn, std::ranges::count(later, step.kind, &TurnStep::kind) == 0);
        break;
      }
      case TurnStep::Kind::attack:
        for (Value site = 0; site < scenario.sites.size(); ++site)
          offer({"attack", step.source}, slot, {is_in(site)}, attack(scenario.sites[site], step.source));
        break;
      case TurnStep::Kind::effects:
        offer({"do " + step.id, step.source}, slot, {}, steps_for(step.rules));
        break;
    }
    if (slot.only_if.empty()) return;
    const auto next = static_cast<Value>(world.domain(next_step).size());
    offer({"skip " + step.id, step.source}, {slot.value, slot.source, {}}, {}, {go_to(next, step.source)},
          {slot.only_if});
  }

  void add_party_turn(const TurnStep& step, const Slot& slot) {
    const Span at = slot.source;
    const Slot gate = add_slot("gate", "the gate after " + in_quotes(step.id), at);
    const std::vector<Step> onward{go_to(gate.value + 1, at),
                                   go_to(gate.value, at, {equals(vitality, 0, at)})};
    Either possible;
    for (const PartyPlay& play : scenario.party_plays) {
      const Condition needs = tests_for(play.needs);
      offer({"play " + play.id, play.source, needs, Die::party, play.weight}, slot, {},
            joined(steps_for(play.rules), onward));
      possible.push_back(needs);
    }
    if (std::ranges::none_of(possible, &Condition::empty))
      offer({"pass the turn", at, {}, Die::party}, slot, {}, onward, possible);
    add_gates(gate);
  }

  void add_gates(const Slot& slot) {
    gate_slots_.push_back(slot.value);
    for (Value i = 0; i < scenario.sites.size(); ++i) {
      const Site& site = scenario.sites[i];
      const Span at = site.completion.source;
      const Condition is_open = tests_for(site.gate);
      const std::vector<Step> leaving = steps_for(site.completion);
      const bool is_last = i + 1 == scenario.sites.size();
      offer({"complete " + site.id, at, joined({is_in(i), equals(vitality, 0, at)}, is_open)}, slot, {},
            joined(leaving, is_last ? std::vector{assign(cleared, 1, at)} : enter(i + 1)));
      if (!is_open.empty()) offer({"wait in " + site.id, at, {is_in(i)}}, slot, {}, {}, {is_open});
    }
  }

  // The high bands go first. They are the kind ones, and of equally short traces clew takes the first.
  void add_roll(const Slot& slot, const std::vector<Band>& bands, Die die, const std::string& name,
                const Condition& needs) {
    if (bands.empty()) offer({"no " + name, slot.source, needs}, slot, {}, {});
    for (auto band = bands.rbegin(); band != bands.rend(); ++band) {
      const std::string faces = band->lowest == band->highest
                                    ? std::to_string(band->lowest)
                                    : fmt::format("{}-{}", band->lowest, band->highest);
      const auto weight = static_cast<std::uint32_t>(band->highest - band->lowest + 1);
      offer({fmt::format("{} {}", name, faces), band->source, needs, die, weight}, slot, {},
            steps_for(*band));
    }
  }

  // The Encounter cards' way from the library through the Reserve.

  /// No card of a chapter after `chapter` is in the library.
  [[nodiscard]] Condition nothing_above(int chapter) const {
    Condition tests;
    for (std::size_t i = 0; i < scenario.cards.size(); ++i) {
      if (scenario.cards[i].chapter > chapter)
        tests.push_back(equals(in_library[i], 0, scenario.cards[i].source));
    }
    return tests;
  }

  void offer_reveals(const Slot& slot) {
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
      for (int top = card.chapter + 1;
           top <= kChapters && scenario.when_empty == Scenario::WhenEmpty::recycle; ++top)
        offer(spec, slot, joined({equals(mixed, static_cast<Value>(top - 1), at)}, nothing_above(top)),
              steps);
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

  void offer_recycling(const Slot& slot, const Condition& is_empty) {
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

  /// `is_last` says that no other cast step follows in the round.
  void offer_casts(const Slot& slot, int dungeon_turn, bool is_last) {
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

  /// One for each card, to be shown by the cases that cast it. Its ways also hold where another card goes
  /// first.
  void add_card_features() {
    const bool ever_casts = std::ranges::count(scenario.round, TurnStep::Kind::cast, &TurnStep::kind) > 0;
    for (const Card& card : scenario.cards) {
      card_features_.push_back(world.features.add({.kind = Feature::Kind::own,
                                                   .id = card.id,
                                                   .description = "the card " + in_quotes(card.id),
                                                   .source = card.source}));
      world.features.back().why_wayless =
          card.chapter > scenario.sites.back().chapter
              ? fmt::format("no Room or boss phase opens chapter {}", card.chapter)
          : !ever_casts ? "the round has no cast step"
          : card.second_turn_only
              ? "its casting window is the second Dungeon turn, and the round casts nothing then"
              : "another card is always cast before it";
    }
  }

  /// A check takes up the last limit first, and life costs most.
  void add_endings(const Condition& between_rounds) {
    // Every loss is a limit.
    const auto add = [&](std::string id, bool is_won, std::string title, Condition when, Span at) {
      world.endings.push_back(
          {std::move(id), is_won, std::move(when), world.epilogues.add({std::move(title)}), at});
      world.endings.back().is_limit = !is_won;
    };
    add("out-of-life", false, "The Party falls", {equals(life, 0, scenario.life_source)},
        scenario.life_source);
    for (const auto& [lost_when, text] : scenario.tracker_limits)
      add("lost-to-" + scenario.trackers[lost_when.tracker].id, false, text, tests_for({lost_when}),
          lost_when.source);
    const Span last_gate = scenario.sites.back().completion.source;
    add("victory", true, "The Party wins",
        {equals(cleared, 1, last_gate), equals(status, kInPlay, last_gate)}, last_gate);
    const bool wins_without_cards = scenario.when_empty == Scenario::WhenEmpty::party_wins;
    if (const Span at = scenario.library_source;
        wins_without_cards || scenario.when_empty == Scenario::WhenEmpty::party_loses)
      add("out-of-cards", wins_without_cards, "The library runs out", {equals(ran_out, 1, at)}, at);
    if (const Span at = scenario.round_limit_source; scenario.round_limit) {
      add("out-of-rounds", false, "The last round ends",
          joined({at_least(rounds, *scenario.round_limit, at)}, between_rounds), at);
    }
  }

  /// At a gap the table may stop, or carry on as best it can. So the move that stops is the fatal one, and
  /// the gaps that lie beyond are found in the same check. A simulation always stops.
  void add_stalls() {
    Test is_unruled = among(status, {}, {});
    for (const Gap& gap : gaps) {
      const Condition is_reached{equals(status, gap.reached, gap.source)};
      Stall stall = gap.words;
      stall.feature = world.features.add({.kind = Feature::Kind::stall,
                                          .id = gap.id,
                                          .description = gap.words.headline,
                                          .ways = {is_reached},
                                          .source = gap.source});
      stall.action =
          world.actions.add({.label = "stall: " + gap.id,
                             .offered = is_reached,
                             .cases = {certain({}, {assign(status, gap.halted, gap.source)}, gap.source)},
                             .automatic = true,
                             .source = gap.source});
      std::ranges::find(world.own_checks, gap.check, &OwnCheck::name)->stalls.push_back(std::move(stall));
      is_unruled.values.push_back(gap.reached);
    }
    if (gaps.empty()) return;
    const Span at = gaps.front().source;
    world.actions.add({.label = "carry on",
                       .offered = {is_unruled},
                       .cases = {certain({}, {assign(status, kInPlay, at)}, at)},
                       .source = at,
                       .weight = 0});
  }

  void add_checks() {
    OwnCheck gates = check_of_gates();
    std::vector<FeatureId> rooms;
    for (Value i = 0; i < scenario.sites.size(); ++i) {
      const Site& site = scenario.sites[i];
      world.rooms.push_back(
          {.description = world.prose.add({site.flavor}), .region = fmt::format("chapter {}", site.chapter)});
      rooms.push_back(world.features.add(room_feature(room, i, site.id, site.source)));
      world.features.back().needs = gates.features;
      const Span at = site.gate.empty() ? site.completion.source : site.gate.front().source;
      const Condition is_open = joined({is_in(i), equals(vitality, 0, at)}, tests_for(site.gate));
      gates.features.push_back(
          world.features.add({.kind = Feature::Kind::own,
                              .id = site.id,
                              .description = "the gate of " + in_quotes(site.id),
                              .ways = {joined(is_open, {among(next_step, gate_slots_, at)})},
                              .needs = {rooms.back()},
                              .source = at}));
    }
    for (std::size_t i = 0; i < scenario.cards.size(); ++i) {
      const auto opens = [&](const Site& site) { return site.chapter >= scenario.cards[i].chapter; };
      if (const auto opener = position_in(scenario.sites, true, opens))
        world.features[card_features_[i]].needs = {rooms[*opener]};
    }
    world.own_checks = {
        std::move(gates),
        {"trackers", "no tracker can be pushed out of its range"},
        {"reserve", scenario.may_starve ? "the scenario lets the Dungeon pass" : "the Reserve never starves"},
        check_of_cards(card_features_)};
  }

  std::vector<FeatureId> card_features_;
  std::vector<Value> gate_slots_;
};

}  // namespace

World compile(const Scenario& scenario, DiagnosticLog& log) { return Compiler(scenario, log).run(); }

}  // namespace clew::dungeon
