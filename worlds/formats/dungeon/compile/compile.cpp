#include "worlds/formats/dungeon/compile/compile.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"
#include "worlds/formats/dungeon/compile/round.hpp"

namespace clew::dungeon {
namespace {

std::vector<std::string> assumptions_of(const Scenario& scenario) {
  std::vector<std::string> sentences{
      "hands, mana, priority, targets and exact combat are left out: cards, rolls and the Party's turns do "
      "just "
      "what their simulation values say, which are approximations with no authority over rules text",
      fmt::format("the battlefield is two totals of pressure, lasting and roombound, of at most {} each; the "
                  "Party's life never rises above {}",
                  scenario.pressure_cap, scenario.party_life)};
  if (scenario.when_empty == Scenario::WhenEmpty::recycle)
    sentences.emplace_back("recycling shuffles every card of the open chapters back, wherever it is");
  return sentences;
}

/// A check takes up the last limit first, and life costs most.
void add_scenario_endings(Tabletop& table, const Condition& between_rounds) {
  const Scenario& scenario = table.scenario;
  std::vector<Ending>& endings = table.world.endings;
  const auto add_limit = [&](std::string id, std::string title, Condition when, Span at) {
    endings.push_back({.id = std::move(id),
                       .when = std::move(when),
                       .epilogue = table.world.epilogues.add({std::move(title)}),
                       .source = at,
                       .is_limit = true});
  };
  add_limit("out-of-life", "The Party falls", {equals(table.life, 0, scenario.life_source)},
            scenario.life_source);
  for (const TrackerLimit& limit : scenario.tracker_limits) {
    add_limit(fmt::format("lost-to-{}", scenario.trackers[limit.lost_when.tracker].id), limit.text,
              table.condition({limit.lost_when}), limit.lost_when.source);
  }
  const Span last_gate = scenario.sites.back().completion.source;
  const Condition is_cleared{equals(table.cleared, 1, last_gate),
                             equals(table.status, Tabletop::kInPlay, last_gate)};
  endings.push_back({"victory", true, is_cleared, table.world.epilogues.add({"The Party wins"}), last_gate});
  const Condition ran_out{equals(table.ran_out, 1, scenario.library_source)};
  if (scenario.when_empty == Scenario::WhenEmpty::party_wins)
    endings.push_back({"out-of-cards", true, ran_out, table.world.epilogues.add({"The library runs out"}),
                       scenario.library_source});
  if (scenario.when_empty == Scenario::WhenEmpty::party_loses)
    add_limit("out-of-cards", "The library runs out", ran_out, scenario.library_source);
  if (const Span at = scenario.round_limit_source; scenario.round_limit) {
    add_limit("out-of-rounds", "The last round ends",
              joined({table.at_least(table.rounds, *scenario.round_limit, at)}, between_rounds), at);
  }
}

/// At a gap the table may stop, or carry on as best it can. So the move that stops is the fatal one, and the
/// gaps that lie beyond are found in the same check. A simulation always stops.
void add_stalls(Tabletop& table) {
  World& world = table.world;
  Test is_unruled = among(table.status, {}, {});
  for (const Gap& gap : table.gaps) {
    const Condition is_reached{equals(table.status, gap.reached, gap.source)};
    Stall stall = gap.words;
    stall.feature = world.features.add({.kind = Feature::Kind::stall,
                                        .id = gap.id,
                                        .description = gap.words.headline,
                                        .ways = {is_reached},
                                        .source = gap.source});
    stall.action =
        world.actions.add({.label = fmt::format("stall: {}", gap.id),
                           .offered = is_reached,
                           .cases = {certain({}, {assign(table.status, gap.halted, gap.source)}, gap.source)},
                           .automatic = true,
                           .source = gap.source});
    std::ranges::find(world.own_checks, gap.check, &OwnCheck::name)->stalls.push_back(std::move(stall));
    is_unruled.values.push_back(gap.reached);
  }
  if (table.gaps.empty()) return;
  const Span at = table.gaps.front().source;
  world.actions.add({.label = "carry on",
                     .offered = {is_unruled},
                     .cases = {certain({}, {assign(table.status, Tabletop::kInPlay, at)}, at)},
                     .source = at,
                     .weight = 0});
}

void add_scenario_checks(Tabletop& table, RoundParts round) {
  const Scenario& scenario = table.scenario;
  World& world = table.world;
  OwnCheck gates{.name = "gates",
                 .if_passed = "every gate can be passed, and none can be locked for good",
                 .covers_locks = true};
  std::vector<FeatureId> rooms;
  for (Value i = 0; i < scenario.sites.size(); ++i) {
    const Site& site = scenario.sites[i];
    world.rooms.push_back(
        {.description = world.prose.add({site.flavor}), .region = fmt::format("chapter {}", site.chapter)});
    rooms.push_back(world.features.add({.kind = Feature::Kind::room,
                                        .id = site.id,
                                        .description = fmt::format("the room {}", in_quotes(site.id)),
                                        .ways = {{equals(table.room, i, site.source)}},
                                        .needs = gates.features,
                                        .source = site.source}));
    round.gates[i].needs = {rooms.back()};
    gates.features.push_back(world.features.add(std::move(round.gates[i])));
  }
  OwnCheck cards{.name = "cards", .if_passed = "every card can be cast", .features = round.cards};
  for (std::size_t i = 0; i < scenario.cards.size(); ++i) {
    const auto opener = std::ranges::find_if(
        scenario.sites, [&](const Site& site) { return site.chapter >= scenario.cards[i].chapter; });
    if (opener != scenario.sites.end())
      world.features[round.cards[i]].needs = {
          rooms[static_cast<std::size_t>(opener - scenario.sites.begin())]};
  }
  world.own_checks = {
      std::move(gates),
      {"trackers", "no tracker can be pushed out of its range"},
      {"reserve", scenario.may_starve ? "the scenario lets the Dungeon pass" : "the Reserve never starves"},
      std::move(cards)};
}

}  // namespace

World compile(const Scenario& scenario, Complaints* complaints) {
  World world;
  world.about = {.id = scenario.id, .title = scenario.title, .intro = scenario.intro};
  world.requirement = Requirement::ending;
  world.assumptions = assumptions_of(scenario);
  Tabletop table(scenario, world, SizeLimit(complaints));
  RoundParts round = add_round(table);
  add_scenario_endings(table, round.is_over);
  add_scenario_checks(table, std::move(round));
  add_stalls(table);
  table.size.require_room_to_work();
  return world;
}

}  // namespace clew::dungeon
