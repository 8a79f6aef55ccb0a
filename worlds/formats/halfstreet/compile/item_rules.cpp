// The ordinary verbs: those that no encounter has consumed.

#include "worlds/formats/halfstreet/compile/rules.hpp"

namespace clew::halfstreet {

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
