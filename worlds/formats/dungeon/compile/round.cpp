#include "worlds/formats/dungeon/compile/round.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "support/text.hpp"
#include "worlds/formats/dungeon/compile/deck.hpp"

namespace clew::dungeon {
namespace {

class RoundBuilder {
 public:
  explicit RoundBuilder(Tabletop& table)
      : table_(table), scenario_(table.scenario), agenda_(table), deck_(table, agenda_) {}

  RoundParts run() && {
    const Span opening = scenario_.sites.front().source;
    agenda_.offer({"set up", opening}, agenda_.add_slot("set-up", "the setup", opening), {}, table_.enter(0));
    for (int card = 0; card < scenario_.starting_cards; ++card)
      deck_.offer_reveals(
          agenda_.add_slot("deal", "a card for the opening Reserve", scenario_.reserve_source));
    const Slot before = agenda_.add_slot("begin", "the first round", opening);
    for (const TurnStep& step : scenario_.round) add_step(step);
    const Slot after = agenda_.add_slot("begin", "a new round", opening);

    const Span at = scenario_.round.empty() ? opening : scenario_.round.front().source;
    for (const Slot* slot : {&before, &after}) {
      agenda_
          .offer({"begin round", at}, *slot, {},
                 {agenda_.go_to(before.value + 1, at), shift(table_.rounds, 1, at)})
          .starts_round = true;
    }
    return {agenda_.at(after), gate_features(), deck_.finish_features()};
  }

 private:
  void add_step(const TurnStep& step) {
    const std::string name =
        step.dungeon_turn == 0 ? in_quotes(step.id)
                               : fmt::format("{} of Dungeon turn {}", in_quotes(step.id), step.dungeon_turn);
    const Slot slot = agenda_.add_slot(step.id, name, step.source, step.only_if);
    switch (step.kind) {
      case TurnStep::Kind::party_turn: add_party_turn(step, slot); break;
      case TurnStep::Kind::focus_roll:
        add_roll(slot, scenario_.focus_roll, Die::focus, "focus roll", {});
        break;
      case TurnStep::Kind::lair_roll: add_lair_rolls(slot); break;
      case TurnStep::Kind::reveal: deck_.offer_reveals(slot); break;
      case TurnStep::Kind::cast: {
        const std::span later(&step + 1, scenario_.round.data() + scenario_.round.size());
        deck_.offer_casts(slot, step.dungeon_turn,
                          std::ranges::count(later, step.kind, &TurnStep::kind) == 0);
        break;
      }
      case TurnStep::Kind::attack:
        for (Value site = 0; site < scenario_.sites.size(); ++site)
          agenda_.offer({"attack", step.source}, slot, {is_in(site)},
                        table_.attack(scenario_.sites[site], step.source));
        break;
      case TurnStep::Kind::effects:
        agenda_.offer({fmt::format("do {}", step.id), step.source}, slot, {}, table_.steps(step.rules));
        break;
    }
    if (slot.only_if.empty()) return;
    const auto next = static_cast<Value>(table_.world.domain(table_.step).size());
    agenda_.offer({fmt::format("skip {}", step.id), step.source}, {slot.value, slot.source, {}}, {},
                  {agenda_.go_to(next, step.source)}, {slot.only_if});
  }

  [[nodiscard]] Test is_in(Value site) const {
    return equals(table_.room, site, scenario_.sites[site].source);
  }

  void add_party_turn(const TurnStep& step, const Slot& slot) {
    const Span at = slot.source;
    const Slot gate = agenda_.add_slot("gate", fmt::format("the gate after {}", in_quotes(step.id)), at);
    const std::vector<Step> onward{agenda_.go_to(gate.value + 1, at),
                                   agenda_.go_to(gate.value, at, {equals(table_.vitality, 0, at)})};
    Either possible;
    for (const PartyPlay& play : scenario_.party_plays) {
      const Condition needs = table_.condition(play.needs);
      agenda_.offer({fmt::format("play {}", play.id), play.source, needs, Die::party, play.weight}, slot, {},
                    joined(table_.steps(play.rules), onward));
      possible.push_back(needs);
    }
    if (std::ranges::none_of(possible, &Condition::empty))
      agenda_.offer({"pass the turn", at, {}, Die::party}, slot, {}, onward, possible);
    add_gates(gate);
  }

  void add_gates(const Slot& slot) {
    gate_slots_.push_back(slot.value);
    for (Value i = 0; i < scenario_.sites.size(); ++i) {
      const Site& site = scenario_.sites[i];
      const Span at = site.completion.source;
      const Condition is_open = table_.condition(site.gate);
      const std::vector<Step> leaving = table_.steps(site.completion);
      const bool is_last = i + 1 == scenario_.sites.size();
      agenda_.offer(
          {fmt::format("complete {}", site.id), at,
           joined({is_in(i), equals(table_.vitality, 0, at)}, is_open)},
          slot, {},
          joined(leaving, is_last ? std::vector{assign(table_.cleared, 1, at)} : table_.enter(i + 1)));
      if (!is_open.empty())
        agenda_.offer({fmt::format("wait in {}", site.id), at, {is_in(i)}}, slot, {}, {}, {is_open});
    }
  }

  void add_lair_rolls(const Slot& slot) {
    for (Value i = 0; i < scenario_.sites.size(); ++i) {
      const Site& site = scenario_.sites[i];
      add_roll(slot, site.lair_roll, Die::lair, fmt::format("{} roll", site.id), {is_in(i)});
    }
  }

  // The high bands go first. They are the kind ones, and of equally short traces clew takes the first.
  void add_roll(const Slot& slot, const std::vector<Band>& bands, Die die, const std::string& name,
                const Condition& needs) {
    if (bands.empty()) agenda_.offer({fmt::format("no {}", name), slot.source, needs}, slot, {}, {});
    for (auto band = bands.rbegin(); band != bands.rend(); ++band) {
      const std::string faces = band->lowest == band->highest
                                    ? std::to_string(band->lowest)
                                    : fmt::format("{}-{}", band->lowest, band->highest);
      const auto weight = static_cast<std::uint32_t>(band->highest - band->lowest + 1);
      agenda_.offer({fmt::format("{} {}", name, faces), band->source, needs, die, weight}, slot, {},
                    table_.steps(*band));
    }
  }

  [[nodiscard]] std::vector<Feature> gate_features() const {
    std::vector<Feature> gates;
    for (Value i = 0; i < scenario_.sites.size(); ++i) {
      const Site& site = scenario_.sites[i];
      const Span at = site.gate.empty() ? site.completion.source : site.gate.front().source;
      const Condition is_open =
          joined({is_in(i), equals(table_.vitality, 0, at)}, table_.condition(site.gate));
      gates.push_back({.kind = Feature::Kind::gate,
                       .id = site.id,
                       .description = fmt::format("the gate of {}", in_quotes(site.id)),
                       .ways = {joined(is_open, {among(table_.step, gate_slots_, at)})},
                       .source = at});
    }
    return gates;
  }

  Tabletop& table_;
  const Scenario& scenario_;
  Agenda agenda_;
  Deck deck_;
  std::vector<Value> gate_slots_;
};

}  // namespace

RoundParts add_round(Tabletop& table) { return RoundBuilder(table).run(); }

}  // namespace clew::dungeon
