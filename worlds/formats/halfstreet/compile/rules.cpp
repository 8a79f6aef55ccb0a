#include "worlds/formats/halfstreet/compile/rules.hpp"

namespace clew::halfstreet {
namespace {

constexpr const char* kRetreat = "a retreat";

Steps& steps_of(Case& option) { return option.outcomes.front().steps; }

}  // namespace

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

// The ordinary verbs: those that no encounter has consumed.

Steps Rules::tick(Span at) const {
  const Light& light = vault_.light;
  Steps steps;
  for (std::size_t item = 0; light.enabled && item < vault_.items.size(); ++item) {
    if (!vault_.items[item].lightable) continue;
    const Slot& lit = *layout_.items[item].key(light.lit);
    const Slot& burn = *layout_.items[item].key(light.burn);
    Condition burning{lit.is({true}, at)};
    if (is_true(layout_.items[item].initial.at(light.lit))) burning.push_back(layout_.held(item, at));
    extend(steps,
           burn.count([](double left) { return left > 0 ? std::max(0.0, left - 1) : left; }, burning, at));
    const Test unnumbered = burn.where([](const Datum& left) { return !number_of(left); }, at);
    if (!unnumbered.values.empty())
      steps.push_back(burn.set({light.max_turns - 1.0}, at, joined(burning, {unnumbered})));
    burning.push_back(burn.where(std::not_fn(has_uses), at));
    extend(steps,
           {reply("flame-dies", vault_.items[item].extinguished, burning), lit.set({false}, at, burning)});
  }
  return steps;
}

Steps Rules::release(std::size_t item, Span at) const {
  const ItemLayout& layout = layout_.items[item];
  Steps steps{assign(layout.hand, 0, at)};
  for (const auto& [key, slot] : layout.keys) {
    if (slot.values.size() > 1) steps.push_back(slot.set(layout.initial.at(key), at));
  }
  for (const auto& [pair, variable] : layout_.ahead) {
    if (pair.first == item || pair.second == item) steps.push_back(assign(variable, 0, at));
  }
  return steps;
}

Condition Rules::usable(std::size_t item, std::string_view key, Span at) const {
  const Slot* count = layout_.items[item].key(key);
  Condition when{layout_.held(item, at)};
  if (count != nullptr && !std::ranges::all_of(count->values, has_uses))
    when.push_back(count->where(has_uses, at));
  return when;
}

Steps Rules::spend(std::size_t item, const std::string& key, Span at) const {
  const Slot* count = layout_.items[item].key(key);
  if (count == nullptr) return {};
  Steps steps = count->count([](double left) { return left > 0 ? left - 1 : left; }, {}, at);
  if (key != "uses" || steps.empty()) return steps;
  const Condition spent{count->where(std::not_fn(has_uses), at)};
  for (const auto& [pair, variable] : layout_.ahead) {
    if (pair.first == item) steps.push_back(assign(variable, 0, at, spent));
  }
  if (vault_.items[item].lighter) steps.push_back(reply("spent", vault_.items[item].empty, spent));
  return steps;
}

Cases Rules::take(std::size_t item) const {
  if (!vault_.items[item].takeable) return {refusal("cannot-take")};
  const ItemLayout& layout = layout_.items[item];
  const Span at = vault_.items[item].takeable_at;
  Steps steps{assign(layout.hand, 1, at), reply("taken")};
  for (const auto& [pair, variable] : layout_.ahead) {
    if (pair.second == item) steps.push_back(assign(variable, 1, at, usable(pair.first, "uses", at)));
  }
  Cases cases;
  for (const auto& [room, floor] : layout.floor) {
    const Condition here{equals(layout_.room, room, at), layout_.held(item, at, false)};
    cases.push_back(
        certain(joined(here, {equals(floor, kLying, at)}), joined(steps, {assign(floor, kAbsent, at)}), at));
    if (layout.homes.contains(room))
      cases.push_back(certain(joined(here, {equals(floor, kEndless, at)}), steps, at));
  }
  return joined(std::move(cases),
                {refusal("already-have", {layout_.held(item, at)}), refusal("dont-see-here")});
}

Cases Rules::drop(std::size_t item) const {
  const ItemLayout& layout = layout_.items[item];
  const Span at = vault_.items[item].takeable_at;
  Condition when{layout_.held(item, at)};
  if (vault_.items[item].lightable && vault_.light.enabled)
    when.push_back(layout.key(vault_.light.lit)->is_not({true}, at));
  Cases cases;
  for (const auto& [room, floor] : layout.floor) {
    const Step lay = assign(floor, layout.homes.contains(room) ? kEndless : kLying, at);
    cases.push_back(certain(joined({equals(layout_.room, room, at)}, when),
                            joined(release(item, at), {lay, reply("dropped")}), at));
  }
  return joined(std::move(cases), {refusal("drop-lit", {layout_.held(item, at)}), refusal("dont-have")});
}

Cases Rules::light(std::size_t item, const std::string& instrument) const {
  const Item& thing = vault_.items[item];
  if (!vault_.light.enabled || !thing.lightable) return {refusal("cannot-light")};
  const Span at = thing.name.at;
  const Slot& lit = *layout_.items[item].key(vault_.light.lit);
  const Slot& burn = *layout_.items[item].key(vault_.light.burn);
  Cases cases;
  for (const std::size_t lighter : layout_.lighters) {
    if (!instrument.empty() && vault_.items[lighter].name.id != instrument) continue;
    Condition when = usable(lighter, "uses", vault_.items[lighter].name.at);
    for (const auto& [pair, variable] : layout_.ahead) {
      if (pair.second == lighter && instrument.empty()) when.push_back(equals(variable, 0, at));
    }
    Steps steps{lit.set({true}, at), burn.set({static_cast<double>(vault_.light.max_turns)}, at),
                reply("flame-catches", thing.lit)};
    if (lighter != item) extend(steps, spend(lighter, "uses", vault_.items[lighter].name.at));
    if (auto all = both({layout_.held(item, at), lit.is_not({true}, at)}, when))
      cases.push_back(certain(std::move(*all), std::move(steps), at));
  }
  extend(cases, {refusal("need-carrying", {layout_.held(item, at, false)}),
                 refusal("already-lit", {lit.is({true}, at)})});
  if (instrument.empty()) return joined(std::move(cases), {refusal("no-lighter")});
  const auto named = vault_.items.find(instrument);
  if (!named || !vault_.items[*named].lighter) return joined(std::move(cases), {refusal("not-helpful")});
  return joined(std::move(cases),
                {refusal("need-carrying", {layout_.held(*named, at, false)}), refusal("spent")});
}

Cases Rules::extinguish(std::size_t item) const {
  const Item& thing = vault_.items[item];
  if (!vault_.light.enabled || !thing.lightable) return {refusal("cannot-extinguish")};
  const Span at = thing.name.at;
  const Slot& lit = *layout_.items[item].key(vault_.light.lit);
  const Steps steps{lit.set({false}, at), layout_.items[item].key(vault_.light.burn)->set({0.0}, at),
                    reply("flame-dies", thing.extinguished)};
  return {certain({layout_.held(item, at), lit.is({true}, at)}, steps, at), refusal("not-lit")};
}

const Recipe* Rules::recipe_for(const Command& command) const {
  if (command.verb != "use" || command.instrument.empty()) return nullptr;
  const auto [a, b] = std::minmax(command.target, command.instrument);
  const Recipe* first = nullptr;
  for (const auto& nouns : {std::pair(a, a), std::pair(a, b), std::pair(b, b)}) {
    const auto found = recipes_.find(nouns);
    if (found != recipes_.end() && (first == nullptr || found->second < first)) first = found->second;
  }
  return first;
}

Cases Rules::follow(const Recipe& recipe) const {
  const Span at = recipe.name.at;
  Either present{{}};
  for (const Name& item : recipe.held)
    present = both(present, {{layout_.held(vault_.items.of(item), item.at)}});
  for (const Name& item : recipe.visible)
    present = ways(layout_.within_reach(vault_.items.of(item), item.at)).joined_to(present);
  Either ready = present;
  Cases spent;
  Steps steps{reply("nothing-happens", recipe.text("success"))};
  if (recipe.counted_item) {
    const std::size_t item = vault_.items.of(*recipe.counted_item);
    ready = both(present, {usable(item, recipe.counted_key, recipe.counted_item->at)});
    extend(steps, spend(item, recipe.counted_key, recipe.counted_item->at));
    spent =
        only_where({certain({layout_.held(item, at)}, {reply("spent", recipe.text("spent"))}, at)}, present);
  }
  for (const Name& name : recipe.consumes) {
    extend(steps, release(vault_.items.of(name), name.at));
    for (const auto& [room, floor] : layout_.items[vault_.items.of(name)].floor)
      steps.push_back(assign(floor, kAbsent, name.at, {equals(layout_.room, room, name.at)}));
  }
  return joined(joined(ways(ready).narrow(set_flags(certain({}, std::move(steps), at), recipe.flags)), spent),
                {certain({}, {reply("dont-see-here", recipe.text("missingRequired"))}, at)});
}

Cases Rules::use(const Command& command) const {
  if (const Recipe* recipe = recipe_for(command)) return follow(*recipe);
  const auto x = vault_.items.find(command.target);
  const auto y = vault_.items.find(command.instrument);
  if (x && y && vault_.items[*x].lighter && vault_.items[*y].lightable) return light(*y, command.target);
  if (x && y && vault_.items[*y].lighter && vault_.items[*x].lightable) return light(*x, command.instrument);
  return {refusal("use-unknown")};
}

Cases Rules::drink(const std::string& noun) const {
  const Recipe* recipe = layout_.drink;
  if (recipe == nullptr || !recipe->verbs.contains("drink")) return {refusal("cannot-drink")};
  const std::vector<Name> named = joined(recipe->required(), recipe->consumes);
  if (!contains(named, noun, &Name::id)) return {refusal("cannot-drink")};
  const Span at = recipe->maze->destination.at;
  Condition when;
  for (const Name& item : recipe->held.empty() ? named : recipe->held)
    when = *both(when, {layout_.held(vault_.items.of(item), item.at)});
  Steps steps;
  if (const auto text = recipe->text("success")) steps.push_back(say(*text, at));
  for (const Name& item : recipe->has_consumes ? recipe->consumes : std::vector<Name>{{noun, at}})
    extend(steps, release(vault_.items.of(item), item.at));
  extend(steps, maze_move(recipe->maze->destination, true));
  return {certain(std::move(when), std::move(steps), at),
          certain({}, {reply("need-carrying", recipe->text("missingRequired"))}, at)};
}

Cases Rules::verb(const Command& command) const {
  const std::string& name = command.verb;
  if (command.target.empty()) {
    const Span at = vault_.grammar.source;
    if (name == "wait")
      return {
          certain({}, joined({reply("time-passes")}, vault_.light.burns_on_wait ? tick(at) : Steps()), at)};
    // A session describes the room and the inventory.
    if (name == "look" || name == "inventory") return {certain({}, {}, at)};
    return {refusal(name == "listen" ? "listen" : "malformed")};
  }
  if (name == "use") return use(command);
  const auto item = vault_.items.find(command.target);
  if (!item) return {refusal("nothing-happens")};
  if (name == "light" && (command.instrument.empty() || command.preposition == "with"))
    return light(*item, command.instrument);
  if (!command.instrument.empty()) return {refusal("nothing-happens")};
  if (name == "take") return take(*item);
  if (name == "drop") return drop(*item);
  if (name == "extinguish") return extinguish(*item);
  if (name == "drink") return drink(command.target);
  if (name != "examine" && name != "look" && name != "read") return {refusal("nothing-happens")};
  const Item& thing = vault_.items[*item];
  const Step tell = reply("nothing-to-read", name == "read" ? thing.read : thing.description);
  return joined(only_where({certain({}, {tell}, {})}, layout_.within_reach(*item, {})),
                {refusal("dont-see-here")});
}

}  // namespace clew::halfstreet
