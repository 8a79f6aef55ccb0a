#include "worlds/formats/cave/compile/rule_builder.hpp"

namespace clew::cave {

When operator&(const When& a, const When& b) {
  When result;
  for (const Condition& one : a) {
    for (const Condition& other : b) {
      if (auto joint = both(one, other)) result.push_back(std::move(*joint));
    }
  }
  return result;
}

Steps where(const When& when, const Steps& steps) {
  Steps result;
  for (const Condition& condition : when) {
    for (const Step& step : steps) extend(result.emplace_back(step).when, condition);
  }
  return result;
}

When RuleBuilder::cited(When when) const {
  for (Condition& condition : when) {
    for (Test& test : condition) test.source = source;
  }
  return when;
}

std::vector<ObjectId> RuleBuilder::portables() const {
  std::vector<ObjectId> ids;
  for (const ObjectId id : database.objects.ids()) {
    if (!layout.things[id].loose.empty()) ids.push_back(id);
  }
  return ids;
}

std::optional<Value> RuleBuilder::state_of(std::string_view id, std::string_view state) const {
  const auto variable = game.thing(id).state;
  return variable ? position_in(world.domain(*variable), state, &DomainValue::id) : std::nullopt;
}

When RuleBuilder::is_where(const std::function<bool(const Site&)>& is_wanted) const {
  std::vector<Value> rooms = values_between(0, layout.carried);
  std::erase_if(rooms, [&](Value value) { return !is_wanted(database.sites[layout.sites[value]]); });
  return rooms.empty() ? When() : just(among(layout.room, std::move(rooms), source));
}

When RuleBuilder::is_at_either_end(std::string_view id) const {
  const Object& object = database.objects.named(id);
  return is_where([&](const Site& site) {
    return &site == &database.sites[object.place] || &site == &database.sites[object.second_place];
  });
}

When RuleBuilder::here(std::string_view id) const {
  When result = at(id);
  if (result.empty() || carried(id).empty() || result[0].size() != 1 || !result[0][0].same_as)
    return result | carried(id);
  result[0][0].values = {layout.carried};
  return result;
}

When RuleBuilder::lies_in(std::string_view id, std::optional<Value> place) const {
  if (!exists(id) || !place) return {};
  if (const auto variable = game.thing(id).place) return has(*variable, *place);
  return home_of(id).value_or(layout.gone) == *place ? always() : When();
}

When RuleBuilder::is(std::string_view id, std::string_view state) const {
  const auto value = state_of(id, state);
  return value ? has(*game.thing(id).state, *value) : When();
}

When RuleBuilder::is_not(std::string_view id, std::string_view state) const {
  const auto value = state_of(id, state);
  return value ? is_not(id, *value) : When();
}

When RuleBuilder::is_not(std::string_view id, Value state) const {
  const Layout::Thing& thing = game.thing(id);
  if (!thing.state) return state == 0 ? When() : always();
  if (thing.is_gem) ++state;
  return just(among(*thing.state, values_except(world.domain(*thing.state).size(), state), source));
}

When RuleBuilder::gem_is(std::string_view id, GemState state) const {
  return game.thing(id).is_gem ? has(*game.thing(id).state, state) : When();
}

Steps RuleBuilder::put_here(std::string_view id) const {
  const auto place = game.thing(id).place;
  return place ? Steps{copy_of(*place, layout.room, source)} : Steps();
}

Steps RuleBuilder::tell(const std::string& text) {
  if (text.empty()) return {};
  const auto [entry, is_new] = prose_.try_emplace(text);
  if (is_new) entry->second = world.prose.add({text});
  return {say(entry->second, source)};
}

Steps RuleBuilder::announce(std::string_view id, std::string_view state) {
  const auto value = state_of(id, state);
  const std::vector<std::string>& changes = database.objects.named(id).changes;
  return value && *value < changes.size() ? tell(changes[*value]) : Steps();
}

Steps RuleBuilder::describe(std::string_view id, std::size_t state) {
  const std::vector<std::string>& descriptions = database.objects.named(id).descriptions;
  return state < descriptions.size() ? tell(descriptions[state]) : Steps();
}

ActionId RuleBuilder::add_action(std::string label, const When& offered, const Clauses& clauses) {
  log.heed_limits();
  Action action{.label = std::move(label), .source = source};
  const bool is_simple = offered.size() == 1;
  if (is_simple) action.offered = offered.front();
  if (!mentions(action.offered, layout.asked))
    action.offered.push_back(equals(layout.asked, kNoQuestion, source));
  for (const Clause& clause : clauses) {
    When applies = is_simple ? clause.when : offered & clause.when;
    for (Condition& when : applies) {
      Case& option = action.cases.emplace_back(certain(std::move(when), clause.steps, source));
      if (clause.or_else) option.outcomes.push_back({*clause.or_else});
      option.detour = clause.detour;
    }
  }
  return world.actions.add(std::move(action));
}

void RuleBuilder::add_command(std::string_view verb, std::string_view word, std::string_view id,
                              const When& offered, const Clauses& clauses) {
  const auto verb_id = database.verbs.find(verb);
  const auto object_id = database.objects.find(id);
  if (!verb_id || database.verbs[*verb_id].only_speaks || (!id.empty() && !object_id)) return;
  const std::string first = namer.word_for(*verb_id, word);
  // There is only one thing to fly, and players say it so.
  const bool is_alone = !object_id || verb == "FLY";
  const std::string second = is_alone ? "" : namer.word_for(*object_id);
  if (first.empty() || (!is_alone && second.empty())) return;
  const ActionId action = add_action(is_alone ? first : first + ' ' + second, offered, clauses);
  if (std::ranges::none_of(world.actions[action].cases, has_effect)) return world.actions.pop_back();
  world.actions[action].object = game.thing(id).place;
  game.commands[{std::string(verb), object_id}] = action;
}

}  // namespace clew::cave
