#include <fmt/format.h>

#include "support/text.hpp"
#include "worlds/formats/dungeon/compile/compiler.hpp"
#include "worlds/formats/dungeon/faults.hpp"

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

}  // namespace

void Compiler::add_card_features() {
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
void Compiler::add_endings(const Condition& between_rounds) {
  // Every loss is a limit.
  const auto add = [&](std::string id, bool is_won, std::string title, Condition when, Span at) {
    world.endings.push_back(
        {std::move(id), is_won, std::move(when), world.epilogues.add({std::move(title)}), at});
    world.endings.back().is_limit = !is_won;
  };
  add("out-of-life", false, "The Party falls", {equals(life, 0, scenario.life_source)}, scenario.life_source);
  for (const auto& [lost_when, text] : scenario.tracker_limits)
    add("lost-to-" + scenario.trackers[lost_when.tracker].id, false, text, tests_for({lost_when}),
        lost_when.source);
  const Span last_gate = scenario.sites.back().completion.source;
  add("victory", true, "The Party wins", {equals(cleared, 1, last_gate), equals(status, kInPlay, last_gate)},
      last_gate);
  const bool wins_without_cards = scenario.when_empty == Scenario::WhenEmpty::party_wins;
  if (const Span at = scenario.library_source;
      wins_without_cards || scenario.when_empty == Scenario::WhenEmpty::party_loses)
    add("out-of-cards", wins_without_cards, "The library runs out", {equals(ran_out, 1, at)}, at);
  if (const Span at = scenario.round_limit_source; scenario.round_limit) {
    add("out-of-rounds", false, "The last round ends",
        joined({at_least(rounds, *scenario.round_limit, at)}, between_rounds), at);
  }
}

/// At a gap the table may stop, or carry on as best it can. So the move that stops is the fatal one, and the
/// gaps that lie beyond are found in the same check. A simulation always stops.
void Compiler::add_stalls() {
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

void Compiler::add_checks() {
  OwnCheck gates = check_of_gates();
  std::vector<FeatureId> rooms;
  for (Value i = 0; i < scenario.sites.size(); ++i) {
    const Site& site = scenario.sites[i];
    world.rooms.push_back(
        {.description = world.prose.add({site.flavor}), .region = fmt::format("chapter {}", site.chapter)});
    rooms.push_back(world.features.add({.kind = Feature::Kind::room,
                                        .id = site.id,
                                        .description = "the room " + in_quotes(site.id),
                                        .ways = {{is_in(i)}},
                                        .needs = gates.features,
                                        .source = site.source}));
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
    const auto opener = std::ranges::find_if(
        scenario.sites, [&](const Site& site) { return site.chapter >= scenario.cards[i].chapter; });
    if (opener != scenario.sites.end())
      world.features[card_features_[i]].needs = {
          rooms[static_cast<std::size_t>(opener - scenario.sites.begin())]};
  }
  world.own_checks = {
      std::move(gates),
      {"trackers", "no tracker can be pushed out of its range"},
      {"reserve", scenario.may_starve ? "the scenario lets the Dungeon pass" : "the Reserve never starves"},
      check_of_cards(card_features_)};
}

World Compiler::run() && {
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

}  // namespace clew::dungeon
