#include <fmt/format.h>

#include "support/text.hpp"
#include "worlds/formats/dungeon/compile/compiler.hpp"

namespace clew::dungeon {
namespace {

/// As values_between(), but either may be negative.
std::vector<Value> values_within(int first, int end) {
  return values_between(static_cast<Value>(std::max(first, 0)), static_cast<Value>(std::max(end, 0)));
}

std::size_t bytes_of(const Condition& condition) {
  std::size_t bytes = 0;
  for (const Test& test : condition) bytes += kBytesOfAPart + test.values.size() * sizeof(Value);
  return bytes;
}

Gap gap_past(const Tracker& tracker, bool is_above) {
  const std::string& end = is_above ? tracker.marks.back() : tracker.marks.front();
  const char* const beyond = is_above ? "above" : "below";
  return {
      .id = fmt::format("{} {} {}", tracker.id, beyond, end),
      .check = "trackers",
      .words = {.code = "tracker-out-of-range",
                .headline =
                    fmt::format("the tracker {} can be pushed {} {}", in_quotes(tracker.id), beyond, end),
                .cause = fmt::format("{} has no mark {} {}, and nothing says what happens then", tracker.name,
                                     beyond, end),
                .advice =
                    R"(widen its range, give the effect an "if", or give the tracker "at_limit": "stop")"},
      .source = is_above ? tracker.highest_source : tracker.lowest_source};
}

}  // namespace

RuleBuilder::RuleBuilder(const Scenario& written, DiagnosticLog& log) : scenario(written), size(log) {
  status = add_variable(world, {"status", "play", Role::choice}, Domain{{"in-play", "under way"}});
  cleared = add_variable(world, {"last-gate-passed", "last-gate-passed"}, domain_of({"0", "1"}));
  next_step = add_variable(world, {"step", "the next step", Role::choice}, Domain());
  Domain sites;
  int widest = 0;
  for (const Site& site : scenario.sites) {
    sites.push_back({site.id, site.name});
    widest = std::max(widest, site.ceiling - site.floor);
  }
  const Site& first = scenario.sites.front();
  room = add_variable(world, {"room", "the Room", Role::room, {}, first.source}, std::move(sites));
  vitality = add_counter("vitality-above-floor", "the vitality above the gate's floor", widest, first.source,
                         first.ceiling - first.floor);
  life =
      add_counter("life", "the Party's life", scenario.party_life, scenario.life_source, scenario.party_life);
  world.gauges = {life};
  rounds = add_counter("round", "the round", scenario.round_limit.value_or(0), scenario.round_limit_source);
  lasting_pressure = add_counter("pressure", "the pressure", scenario.pressure_cap, first.source);
  roombound_pressure =
      add_counter("roombound-pressure", "the roombound pressure", scenario.pressure_cap, first.source);

  std::size_t most_marks = 1;
  for (const Tracker& tracker : scenario.trackers) {
    size.add(0, tracker.source);
    trackers.push_back(add_variable(
        world,
        {"tracker:" + tracker.id, "the tracker " + in_quotes(tracker.id), Role::choice, {}, tracker.source},
        domain_of(tracker.marks), static_cast<Value>(tracker.initial)));
    if (tracker.at_limit == Tracker::AtLimit::wrap) most_marks = std::max(most_marks, tracker.marks.size());
  }
  former_mark_ =
      add_counter("former-mark", "a tracker's former mark", static_cast<int>(most_marks) - 1, first.source);

  held =
      add_counter("reserve", "the size of the Reserve", scenario.reserve_capacity, scenario.reserve_source);
  mixed = add_variable(
      world, {"mixed", "the last chapter to be recycled", Role::counter, {}, scenario.library_source},
      domain_of({"1", "2", "3", "4"}));
  ran_out =
      add_variable(world, {"library-ran-out", "library-ran-out", Role::flag, {}, scenario.library_source},
                   domain_of({"0", "1"}));
  for (const Card& card : scenario.cards) {
    in_library.push_back(add_counter("library:" + card.id,
                                     fmt::format("the count of {} in the library", card.name), card.quantity,
                                     card.source));
    in_reserve.push_back(add_counter("reserve:" + card.id,
                                     fmt::format("the count of {} in Reserve", card.name),
                                     std::min(card.quantity, scenario.reserve_capacity), card.source));
  }
}

VariableId RuleBuilder::add_counter(std::string id, std::string name, int most, Span at, int start) {
  return add_variable(world, {std::move(id), std::move(name), Role::counter, {}, at},
                      numbers_up_to(static_cast<std::size_t>(most)), static_cast<Value>(start));
}

Test RuleBuilder::at_least(VariableId counter, int least, Span at) const {
  return among(counter, values_within(least, static_cast<int>(world.domain(counter).size())), at);
}

Condition RuleBuilder::tests_for(const Requisites& requisites) const {
  Condition tests;
  for (const Requisite& one : requisites)
    tests.push_back(among(trackers[one.tracker], one.marks, one.source));
  return tests;
}

std::vector<Step> RuleBuilder::steps_for(const Passage& passage) {
  std::vector<Step> out;
  size.add(passage.text.size(), passage.source);
  if (!passage.text.empty()) out.push_back(say(world.prose.add({passage.text}), passage.source));
  for (const Effect& effect : passage.effects) add_effect(effect, out);
  return out;
}

void RuleBuilder::add_step(std::vector<Step>& out, Step one) {
  size.add(kBytesOfAPart + bytes_of(one.when), one.source);
  out.push_back(std::move(one));
}

void RuleBuilder::add_effect(const Effect& effect, std::vector<Step>& out) {
  const Condition when = tests_for(effect.only_if);
  const Span at = effect.source;
  const int amount = effect.amount;
  switch (effect.kind) {
    case Effect::Kind::party_damage: return add_step(out, shift(life, -amount, at, when));
    // Healing must not undo a death earlier in the same move.
    case Effect::Kind::party_heal:
      return add_step(out, shift(life, amount, at, joined(when, {at_least(life, 1, at)})));
    case Effect::Kind::dungeon_damage: return add_step(out, shift(vitality, -amount, at, when));
    case Effect::Kind::dungeon_heal:
      add_step(out, shift(vitality, amount, at, when));
      for (Value site = 0; site < scenario.sites.size(); ++site) {
        const int most = scenario.sites[site].ceiling - scenario.sites[site].floor;
        if (const Test is_over = at_least(vitality, most + 1, at); !is_over.values.empty())
          add_step(out, assign(vitality, static_cast<Value>(most), at, {equals(room, site, at), is_over}));
      }
      return;
    case Effect::Kind::removal:
      for (int lasting = 0; lasting < amount && lasting <= scenario.pressure_cap; ++lasting) {
        add_step(out, shift(roombound_pressure, lasting - amount, at,
                            joined(when, {equals(lasting_pressure, static_cast<Value>(lasting), at)})));
      }
      return add_step(out, shift(lasting_pressure, -amount, at, when));
    case Effect::Kind::spawn:
      return add_step(out,
                      shift(effect.is_roombound ? roombound_pressure : lasting_pressure, amount, at, when));
    case Effect::Kind::move_tracker: return move_tracker(effect, out);
    case Effect::Kind::set_tracker:
      return add_step(out, assign(trackers[effect.tracker], static_cast<Value>(amount), at, when));
  }
}

void RuleBuilder::move_tracker(const Effect& effect, std::vector<Step>& out) {
  const Tracker& tracker = scenario.trackers[effect.tracker];
  if (effect.amount == 0) return;
  if (tracker.at_limit == Tracker::AtLimit::wrap) return wrap_tracker(effect, out);
  const VariableId marker = trackers[effect.tracker];
  const Condition when = tests_for(effect.only_if);
  const int marks = static_cast<int>(tracker.marks.size());
  const bool rises = effect.amount > 0;
  const bool end_is_a_loss = std::ranges::any_of(scenario.tracker_limits, [&](const TrackerLimit& limit) {
    return limit.lost_when.tracker == effect.tracker &&
           std::ranges::count(limit.lost_when.marks, static_cast<Value>(rises ? marks - 1 : 0)) > 0;
  });
  if (tracker.at_limit == Tracker::AtLimit::stall && !end_is_a_loss) {
    const std::vector<Value> too_near = rises ? values_within(marks - effect.amount, marks)
                                              : values_within(0, std::min(-effect.amount, marks));
    if (const auto overshoots = both(when, {among(marker, too_near, effect.source)}))
      add_step(out, reach(gap_past(tracker, rises), effect.source, *overshoots));
  }
  add_step(out, shift(marker, effect.amount, effect.source, when));
}

// Steps run in order, so the two that move the marker must both ask where it was before either.
void RuleBuilder::wrap_tracker(const Effect& effect, std::vector<Step>& out) {
  const VariableId marker = trackers[effect.tracker];
  const Span at = effect.source;
  const int marks = static_cast<int>(world.domain(marker).size());
  const int onward = (effect.amount % marks + marks) % marks;
  Condition when = tests_for(effect.only_if);
  for (Test& test : when) test.variable = test.variable == marker ? former_mark_ : test.variable;
  add_step(out, copy_of(former_mark_, marker, at));
  add_step(out, shift(marker, onward, at,
                      joined(when, {among(former_mark_, values_within(0, marks - onward), at)})));
  add_step(out, shift(marker, onward - marks, at,
                      joined(when, {among(former_mark_, values_within(marks - onward, marks), at)})));
  add_step(out, assign(former_mark_, 0, at));
}

// One step for each binary digit of a pressure. Conditions on steps, and not cases, so that a check which
// sets life aside can drop the pressure with it.
std::vector<Step> RuleBuilder::attack(const Site& site, Span at) const {
  std::vector<Step> out;
  if (site.pressure > 0) out.push_back(shift(life, -site.pressure, at));
  for (const VariableId pressure : {lasting_pressure, roombound_pressure}) {
    for (int digit = 1; digit <= scenario.pressure_cap; digit *= 2) {
      Test has_digit = at_least(pressure, digit, at);
      std::erase_if(has_digit.values, [&](Value value) { return (value & static_cast<Value>(digit)) == 0; });
      out.push_back(shift(life, -digit, at, {has_digit}));
    }
  }
  return out;
}

std::vector<Step> RuleBuilder::enter(std::size_t site) {
  const Site& next = scenario.sites[site];
  const int open = site == 0 ? 0 : scenario.sites[site - 1].chapter;
  std::vector<Step> out;
  if (site > 0) {
    out = {assign(room, static_cast<Value>(site), next.source),
           assign(vitality, static_cast<Value>(next.ceiling - next.floor), next.source),
           assign(roombound_pressure, 0, next.source)};
  }
  for (std::size_t i = 0; i < scenario.cards.size(); ++i) {
    const Card& card = scenario.cards[i];
    if (card.chapter > open && card.chapter <= next.chapter)
      out.push_back(assign(in_library[i], static_cast<Value>(card.quantity), card.source));
  }
  return joined(std::move(out), steps_for(next.setup));
}

Step RuleBuilder::reach(Gap gap, Span at, Condition when) {
  const auto [known, is_new] = gap_positions_.try_emplace(gap.id, gaps.size());
  if (is_new) {
    Domain& statuses = world.domains[world.variables[status].domain];
    gap.reached = static_cast<Value>(statuses.size());
    gap.halted = gap.reached + 1;
    statuses.push_back({"unruled " + gap.id, "without a rule for " + in_quotes(gap.id)});
    statuses.push_back({"stalled " + gap.id, "stalled by " + in_quotes(gap.id)});
    gaps.push_back(std::move(gap));
  }
  // Of two in one move, play stops at the first.
  return assign(status, gaps[known->second].reached, at,
                joined(std::move(when), {equals(status, kInPlay, at)}));
}

Slot RuleBuilder::add_slot(const std::string& id, std::string name, Span at, const Requisites& only_if) {
  Domain& slots = world.domains[world.variables[next_step].domain];
  slots.push_back({fmt::format("{}:{}", slots.size(), id), std::move(name)});
  return {static_cast<Value>(slots.size() - 1), at, tests_for(only_if)};
}

Action& RuleBuilder::offer(const ActionSpec& spec, const Slot& slot, const Condition& when,
                           std::vector<Step> steps, const Either& unless) {
  auto& actions = world.actions;
  const auto [known, is_new] = by_label_.try_emplace(spec.label, static_cast<ActionId>(actions.size()));
  if (is_new) {
    actions.add({.label = spec.label,
                 .offered = joined({among(next_step, {}, slot.source), equals(status, kInPlay, spec.source)},
                                   spec.needs),
                 .automatic = spec.die != Die::party,
                 .source = spec.source,
                 .weight = spec.weight,
                 .weight_from = spec.weight_from,
                 .die = static_cast<std::uint8_t>(spec.die)});
  }
  Action& action = actions[known->second];
  std::vector<Value>& slots = action.offered.front().values;
  if (!std::ranges::binary_search(slots, slot.value))
    slots.insert(std::ranges::upper_bound(slots, slot.value), slot.value);

  const auto add_case = [&](const Condition& condition, std::vector<Step> done) {
    action.cases.push_back(certain(joined(is_turn_of(slot), condition), std::move(done), spec.source));
    size.add(bytes_of(action.cases.back().when), spec.source);
  };
  for (const Condition& bar : unless) add_case(bar, {});
  const auto jumps = [&](const Step& step) {
    return step.kind == Step::Kind::set && step.variable == next_step && step.when.empty();
  };
  if (std::ranges::none_of(steps, jumps)) steps.insert(steps.begin(), go_to(slot.value + 1, slot.source));
  add_case(when, std::move(steps));
  return action;
}

}  // namespace clew::dungeon
