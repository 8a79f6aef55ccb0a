// Moving, encounters, resolve and the maze. The verbs of items are in item_rules.cpp.

#include "worlds/formats/halfstreet/compile/rules.hpp"

namespace clew::halfstreet {
namespace {

constexpr const char* kRetreat = "a retreat";

Steps& steps_of(Case& option) { return option.outcomes.front().steps; }

}  // namespace

Cases Offer::cases() const {
  Cases all;
  for (const Chosen& one : chosen) extend(all, one.cases);
  return joined(std::move(all), wrong_verb);
}

Rules::Rules(const Layout& layout, const DiagnosticLog* limits)
    : layout_(layout), vault_(layout.vault), limits_(limits) {
  for (const Recipe& recipe : vault_.recipes) {
    if (const auto nouns = recipe.nouns(); nouns && recipe.verbs.contains("use"))
      recipes_.try_emplace(*nouns, &recipe);
  }
  for (const Encounter& encounter : vault_.encounters) {
    auto& index = transitions_.emplace_back();
    for (Value phase = 1; phase <= encounter.phases.size(); ++phase) {
      for (const Transition& one : encounter.phases[phase - 1].transitions)
        index[{phase, one.verb.id, one.target ? one.target->id : ""}].push_back(&one);
    }
  }
}

Step Rules::reply(std::string_view name, std::optional<ProseId> own, Condition when) const {
  return say(own ? *own : vault_.replies.find(name)->second, {}, std::move(when));
}

Cases Rules::then_test_endings(Cases cases) const {
  for (Case& option : cases) {
    if (layout_.begun) steps_of(option).push_back(assign(*layout_.begun, 1, option.source));
  }
  return cases;
}

Steps Rules::shift_resolve(int levels, Span at) const {
  const std::vector<Value>& ladder = vault_.resolve.ladder;
  const auto last = static_cast<int>(ladder.size()) - 1;
  Steps steps;
  for (int from = 0; vault_.resolve.enabled && from <= last; ++from) {
    const int to = std::clamp(from + std::clamp(levels, -last, last), 0, last);
    if (to == from) continue;
    steps.push_back(assign(layout_.resolve, ladder[static_cast<std::size_t>(to)], at,
                           {equals(layout_.resolve, ladder[static_cast<std::size_t>(from)], at)}));
  }
  // No step may take up a level that an earlier one has just moved.
  if (levels > 0) std::ranges::reverse(steps);
  return steps;
}

Steps Rules::maze_move(const Name& to, bool is_drunk) const {
  return {assign(layout_.room, vault_.rooms.of(to), to.at), layout_.flag("drunk").set({is_drunk}, to.at),
          layout_.flag("drunkMoves").set({0.0}, to.at), layout_.flag("drunkSecretFound").set({false}, to.at)};
}

Case Rules::passing_out(Case option, std::string_view why) const {
  const Recipe& drink = *layout_.drink;
  const Maze& maze = *drink.maze;
  const Span at = maze.wake.at;
  Steps& steps = steps_of(option);
  extend(steps, maze_move(maze.wake, false));
  if (const auto bottle = vault_.items.find(drink.consumes.empty() ? "whiskey" : drink.consumes.front().id)) {
    extend(steps, release(*bottle, at));
    const ItemLayout& item = layout_.items[*bottle];
    const auto reset = vault_.rooms.find(maze.reset.id);
    const auto floor = reset ? item.floor.find(*reset) : item.floor.end();
    if (floor != item.floor.end() && maze.reset.id != maze.wake.id)
      steps.push_back(
          assign(floor->second, item.homes.contains(floor->first) ? kLying : kAbsent, maze.reset.at));
  }
  for (const std::string_view name : {why, std::string_view("reset")}) {
    if (const auto text = drink.text(name)) steps.push_back(say(*text, at));
  }
  option.detour = "passing out";
  return option;
}

// After any command, 'drunk' and 'drunkSecretFound' are not both true. So only setting one can cause it.
Cases Rules::set_flags(Case option, const Settings& flags) const {
  std::map<std::string, const Datum*> assigned;
  for (const Setting& flag : flags) {
    steps_of(option).push_back(layout_.flag(flag.key).set(flag.value, flag.at));
    assigned[flag.key] = &flag.value;
  }
  Condition others;
  bool faints =
      layout_.drink != nullptr && (assigned.contains("drunk") || assigned.contains("drunkSecretFound"));
  for (const char* name : {"drunk", "drunkSecretFound"}) {
    if (faints && assigned.contains(name)) faints = is_true(*assigned[name]);
    if (faints && !assigned.contains(name)) others.push_back(layout_.flag(name).is({true}, option.source));
  }
  if (!faints) return {option};
  Case fainting = passing_out(option, "secretFoundPassOut");
  extend(fainting.when, others);
  return others.empty() ? Cases{fainting} : Cases{fainting, option};
}

Cases Rules::move(Value from, std::size_t direction) const {
  const std::optional<Exit>& exit = vault_.rooms[from].exits.at(direction);
  if (!exit) return then_test_endings({refusal(vault_.rooms[from].is_phantom ? "nowhere" : "no-exit")});
  const Span at = exit->to.at;
  const Value to = vault_.rooms.of(exit->to);
  Steps steps{assign(layout_.room, to, at)};
  if (vault_.rooms[to].safe) extend(steps, shift_resolve(-vault_.resolve.recovery, at));
  if (vault_.light.burns_on_move) extend(steps, tick(at));

  Cases cases;
  if (layout_.drink != nullptr && exit->to.id.starts_with("drunk-")) {
    const Slot& moves = layout_.flag("drunkMoves");
    const Test drunk = layout_.flag("drunk").is({true}, at);
    const int most = layout_.drink->maze->max_moves;
    const Test is_last =
        moves.where([&](const Datum& so_far) { return number_of(so_far).value_or(0) + 1 >= most; }, at);
    cases.push_back(passing_out(certain({drunk, is_last}, steps, at), "tooManyMovesPassOut"));
    extend(steps,
           moves.count([&](double so_far) { return so_far + 1 < most ? so_far + 1 : so_far; }, {drunk}, at));
    if (most > 1)
      steps.push_back(moves.set(
          {1.0}, at, {drunk, moves.where([](const Datum& value) { return !number_of(value); }, at)}));
  }
  if (const auto index = layout_.encounter_in[to]; index && !layout_.encounters[*index].is_waiting) {
    const Encounter& encounter = vault_.encounters[*index];
    const VariableId phase = layout_.encounters[*index].phase;
    const Span placed = vault_.rooms[to].encounter->at;
    const Test unresolved = layout_.flag(encounter.resolved_flag()).where(std::not_fn(is_truthy), placed);
    steps.push_back(assign(phase, layout_.encounters[*index].value_of(encounter.initial), placed,
                           {equals(phase, kNoPhase, placed), unresolved}));
  }
  cases.push_back(certain({}, std::move(steps), at));
  if (!exit->lock) return then_test_endings(std::move(cases));

  Either keys;
  if (const auto item = vault_.items.find(exit->lock->id))
    keys.push_back({layout_.held(*item, exit->lock->at)});
  if (layout_.flags.contains(exit->lock->id))
    keys.push_back({layout_.flag(exit->lock->id).where(is_truthy, exit->lock->at)});
  return then_test_endings(joined(only_where(cases, keys), {certain({}, {say(*exit->locked_text, at)}, at)}));
}

Steps Rules::retreat(const Encounter& encounter) const {
  const Span at = encounter.retreat->at;
  return {say(*encounter.retreat_text, at), assign(layout_.room, vault_.rooms.of(*encounter.retreat), at),
          assign(layout_.resolve, vault_.resolve.after_retreat, at)};
}

Cases Rules::pay(int cost, const Encounter& encounter, const Condition& when, const Cases& otherwise,
                 Span at) const {
  Cases cases;
  if (cost > 0 && vault_.resolve.enabled && encounter.retreat) {
    const Test spent = equals(layout_.resolve, vault_.resolve.retreat_at, encounter.retreat->at);
    cases.push_back(certain(joined(when, {spent}), retreat(encounter), at));
    cases.back().detour = kRetreat;
  }
  for (Case option : otherwise) {
    steps_of(option) = joined(shift_resolve(cost, at), steps_of(option));
    cases.push_back(std::move(option));
  }
  return then_test_endings(std::move(cases));
}

Cases Rules::transit(const Transition& transition, const Condition& when, std::size_t index) const {
  const Encounter& encounter = vault_.encounters[index];
  const EncounterLayout& layout = layout_.encounters[index];
  const Span at = transition.to.at;
  Case option = certain(when, {say(*transition.narration, at)}, transition.verb.at);
  Settings flags;
  if (transition.to.id == "resolved") {
    steps_of(option).push_back(assign(layout.phase, kNoPhase, at));
    flags = joined(joined({{encounter.resolved_flag(), {true}, at}}, transition.flags), encounter.flags);
  } else if (transition.to.id != "failed") {
    steps_of(option).push_back(assign(layout.phase, layout.value_of(transition.to), at));
  } else if (encounter.retreat) {
    extend(steps_of(option), joined(retreat(encounter), {assign(layout.phase, kNoPhase, at)}));
    option.detour = kRetreat;
  }
  return pay(transition.cost, encounter, when, set_flags(std::move(option), flags), transition.verb.at);
}

Offer Rules::offer(const Command& command, std::size_t index, Value phase) const {
  const Encounter& encounter = vault_.encounters[index];
  Offer offer;
  if (phase == kNoPhase || phase > encounter.phases.size() ||
      (command.verb == "inventory" && command.target.empty()))
    return offer;
  std::set<const Transition*> fitting;
  for (const std::string& target : {command.target, std::string()}) {
    if (const auto found = transitions_[index].find({phase, command.verb, target});
        found != transitions_[index].end())
      fitting.insert(found->second.begin(), found->second.end());
  }
  for (const Transition* fit : fitting) {
    const Transition& transition = *fit;
    Condition when;
    if (transition.item) {
      const std::string& id = transition.item->id;
      const auto item = vault_.items.find(id);
      if (!item || (!command.instrument.empty() && id != command.instrument && id != command.target))
        continue;
      when.push_back(layout_.held(*item, transition.item->at));
      for (const Setting& wanted : transition.state)
        when.push_back(layout_.items[*item].key(wanted.key)->is(wanted.value, wanted.at));
    }
    if (limits_ != nullptr) limits_->heed_limits();
    if (!both({}, when) ||
        std::ranges::any_of(offer.consumed, [&](const Condition& earlier) { return implies(when, earlier); }))
      continue;
    offer.chosen.push_back({&transition, transit(transition, when, index)});
    offer.consumed.push_back(when);
    if (when.empty()) return offer;
  }
  if (command.target.empty() || command.target == encounter.name.id) {
    const Span at = encounter.retreat ? encounter.retreat->at : encounter.name.at;
    offer.wrong_verb = pay(vault_.resolve.wrong_verb_cost, encounter, {},
                           {certain({}, {reply("nothing-happens", encounter.wrong_verb_text)}, at)}, at);
    offer.consumed = {{}};
  }
  return offer;
}

Cases Rules::ordinary(const Command& command) const {
  const bool skips_endings =
      command.target.empty() && !is_among(command.verb, {"look", "inventory", "wait", "listen"});
  return skips_endings ? verb(command) : then_test_endings(verb(command));
}

}  // namespace clew::halfstreet
