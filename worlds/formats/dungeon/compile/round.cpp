#include <fmt/format.h>

#include <span>

#include "support/text.hpp"
#include "worlds/formats/dungeon/compile/compiler.hpp"

namespace clew::dungeon {

Condition Compiler::add_round() {
  const Span opening = scenario.sites.front().source;
  offer({"set up", opening}, add_slot("set-up", "the setup", opening), {}, enter(0));
  for (int card = 0; card < scenario.starting_cards; ++card)
    offer_reveals(add_slot("deal", "a card for the opening Reserve", scenario.reserve_source));
  const Slot before = add_slot("begin", "the first round", opening);
  for (const TurnStep& step : scenario.round) add_turn_step(step);
  const Slot after = add_slot("begin", "a new round", opening);

  const Span at = scenario.round.empty() ? opening : scenario.round.front().source;
  for (const Slot* slot : {&before, &after}) {
    offer({"begin round", at}, *slot, {}, {go_to(before.value + 1, at), shift(rounds, 1, at)}).starts_round =
        true;
  }
  return is_turn_of(after);
}

void Compiler::add_turn_step(const TurnStep& step) {
  const std::string name = step.dungeon_turn == 0
                               ? in_quotes(step.id)
                               : fmt::format("{} of Dungeon turn {}", in_quotes(step.id), step.dungeon_turn);
  const Slot slot = add_slot(step.id, name, step.source, step.only_if);
  switch (step.kind) {
    case TurnStep::Kind::party_turn: add_party_turn(step, slot); break;
    case TurnStep::Kind::focus_roll: add_roll(slot, scenario.focus_roll, Die::focus, "focus roll", {}); break;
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

void Compiler::add_party_turn(const TurnStep& step, const Slot& slot) {
  const Span at = slot.source;
  const Slot gate = add_slot("gate", "the gate after " + in_quotes(step.id), at);
  const std::vector<Step> onward{go_to(gate.value + 1, at), go_to(gate.value, at, {equals(vitality, 0, at)})};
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

void Compiler::add_gates(const Slot& slot) {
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
void Compiler::add_roll(const Slot& slot, const std::vector<Band>& bands, Die die, const std::string& name,
                        const Condition& needs) {
  if (bands.empty()) offer({"no " + name, slot.source, needs}, slot, {}, {});
  for (auto band = bands.rbegin(); band != bands.rend(); ++band) {
    const std::string faces = band->lowest == band->highest
                                  ? std::to_string(band->lowest)
                                  : fmt::format("{}-{}", band->lowest, band->highest);
    const auto weight = static_cast<std::uint32_t>(band->highest - band->lowest + 1);
    offer({fmt::format("{} {}", name, faces), band->source, needs, die, weight}, slot, {}, steps_for(*band));
  }
}

}  // namespace clew::dungeon
