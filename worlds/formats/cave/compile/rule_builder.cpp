#include "worlds/formats/cave/compile/rule_builder.hpp"

#include <fmt/format.h>

#include <array>

#include "support/text.hpp"
#include "worlds/formats/cave/read/loader.hpp"

namespace clew::cave {
namespace {

/// The one state in which each of these can be taken.
constexpr auto kLooseStates =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"AXE", "AXE_HERE"},
                                                                  {"BEAR", "CONTENTED_BEAR"},
                                                                  {"VASE", "VASE_WHOLE"},
                                                                  {"RUG", "RUG_FLOOR"},
                                                                  {"CHAIN", "CHAIN_HEAP"}});
constexpr std::array<std::string_view, 4> kGems{"EMERALD", "RUBY", "AMBER", "SAPPH"};
/// Fixtures that come and go.
constexpr std::array<std::string_view, 7> kFleeting{"SNAKE",  "TROLL", "OGRE",  "URN",
                                                    "CAVITY", "BLOOD", "MESSAG"};
/// Things that start nowhere, and that a rule or a dwarf brings.
constexpr std::array<std::string_view, 7> kLatecomers{"OYSTER", "AXE",  "BATTERY", "CHEST",
                                                      "PEARL",  "JADE", "AMBER"};

bool is_portable(const Object& object) {
  if (object.id == "WATER" || object.id == "OIL") return false;
  if (object.place == kLimbo && !contains(kLatecomers, object.id)) return false;
  return !object.is_immovable || contains(kLooseStates, object.id, [](const auto& row) { return row.first; });
}

}  // namespace

RuleBuilder::RuleBuilder(Game& made, DiagnosticLog& errors)
    : game(made), database(made.database), layout(made.layout), log(errors), namer(made.database, errors) {
  const DomainId places = add_rooms();
  layout.things.resize(database.objects.size());
  for (const ObjectId id : database.objects.ids()) add_place(id, places);
  for (const ObjectId id : database.objects.ids()) add_state(id);
  if (const auto id = database.objects.find("PLANT2")) layout.things[*id].state = game.thing("PLANT").state;
  add_bookkeeping();
  for (const ObjectId id : database.objects.ids()) locate(id);
}

VariableId RuleBuilder::declare(std::string id, std::string name, Role role, Domain domain, Value start) {
  return add_variable(world, {std::move(id), std::move(name), role, {}, source}, std::move(domain), start);
}

/// Gives the domain of the things' places.
DomainId RuleBuilder::add_rooms() {
  const IdVector<LocationId, std::string> regions = regions_of(database);
  Domain rooms;
  layout.rooms.resize(database.sites.size());
  for (const LocationId id : database.sites.ids()) {
    const Site& site = database.sites[id];
    if (id == kLimbo || site.is_forced()) continue;
    log.heed_limits();
    layout.rooms[id] = static_cast<Value>(rooms.size());
    layout.sites.push_back(id);
    rooms.push_back({site.id, namer.name_of(id)});
    world.rooms.push_back({.description = world.prose.add({site.long_text}), .region = regions[id]});
  }
  source = database.sites.named("LOC_START").source;
  layout.room = declare("room", "room", Role::room, rooms, *room("LOC_START"));
  layout.carried = static_cast<Value>(rooms.size());
  layout.gone = layout.carried + 1;
  rooms.push_back({"inv", "carried", DomainValue::Kind::carried});
  rooms.push_back({database.sites[kLimbo].id, "nowhere", DomainValue::Kind::gone});
  return world.domains.add(std::move(rooms));
}

void RuleBuilder::add_place(ObjectId id, DomainId places) {
  const Object& one = database.objects[id];
  if (!is_portable(one) && !one.is_treasure && !contains(kFleeting, one.id)) return;
  source = one.source;
  Layout::Thing& made = layout.things[id];
  made.place = add_variable(world, {one.id, namer.name_of(id), Role::place, places, source},
                            home_of(one.id).value_or(layout.gone));
  if (!is_portable(one)) return;
  made.carried = has(*made.place, layout.carried);
  made.loose = always();
}

void RuleBuilder::add_state(ObjectId id) {
  const Object& one = database.objects[id];
  Layout::Thing& made = layout.things[id];
  source = one.source;
  made.is_gem = contains(kGems, one.id);
  if (!made.is_gem && known_states(one.id).empty()) return;
  Domain states = domain_of(one.states);
  if (made.is_gem) states = {{"UNSEEN", "unseen"}, {"FOUND", "seen"}, {"IN_CAVITY", "set in the cavity"}};
  for (const KnownState& known : known_states(one.id)) {
    auto state = std::ranges::find(states, known.label, &DomainValue::id);
    if (state == states.end()) {
      log.error(one.source, "missing-state",
                fmt::format("{} has no state {}", in_quotes(one.id), in_quotes(known.label)),
                "the game's rules for this object need it");
      state = states.insert(state, {std::string(known.label)});
    }
    state->name = known.words;
  }
  made.state = declare(one.id + ".state", namer.name_of(id), Role::choice, std::move(states));
  for (const auto& [object, state] : kLooseStates) {
    if (object == one.id && !made.loose.empty()) made.loose = is(object, state);
  }
  // The game gives them these states when they are first seen.
  if (one.is_immovable && (one.id == "RUG" || one.id == "CHAIN"))
    world.start[*made.state] = *state_of(one.id, one.id == "RUG" ? "RUG_DRAGON" : "CHAINING_BEAR");
}

void RuleBuilder::add_bookkeeping() {
  source = world.variables[layout.room].source;
  layout.held = declare("held", "the number of things carried", Role::counter, numbers_up_to(kMostHeld));
  layout.asked = declare("asked", "the game", Role::choice,
                         {{"nothing", "asking nothing"},
                          {"bare-hands", "asking about bare hands"},
                          {"another-life", "offering another life"}});
  layout.deaths =
      declare("deaths", "the number of deaths", Role::counter, numbers_up_to(database.obituaries.size()));
  const Domain no_yes{{"false", "clear"}, {"true", "set"}};
  layout.gave_up = declare("gave-up", "the chance to give up", Role::mark, no_yes);
  cite("EGGS");
  layout.chant = declare("chant", "the number of words chanted", Role::counter, numbers_up_to(3));
  cite("CHEST");
  layout.chest_hidden = declare("chest-hidden", "the pirate's visit", Role::mark, no_yes);
  cite("JADE");
  layout.jade_fetched = declare("jade-fetched", "the bird's errand", Role::mark, no_yes);
}

void RuleBuilder::locate(ObjectId id) {
  const Object& one = database.objects[id];
  Layout::Thing& made = layout.things[id];
  source = one.source;
  made.at = is_at_either_end(one.id);
  if (one.id == "TROLL") {
    made.at = made.at & lies_in(one.id, home_of(one.id));
  } else if (one.id == "TROLL2" && exists("TROLL")) {
    made.at = is_at_either_end("TROLL") & lies_in("TROLL", layout.gone);
  } else if (one.id == "DRAGON") {
    made.at =
        (made.at & is(one.id, "DRAGON_BARS")) | (is_in(room("LOC_SECRET5")) & is_not(one.id, "DRAGON_BARS"));
  } else if (one.id == "WATER" || one.id == "OIL") {
    made.carried = carried("BOTTLE") & is("BOTTLE", one.id + "_BOTTLE");
  } else if (made.place && (!made.loose.empty() || one.second_place == kLimbo)) {
    made.at = just({.variable = *made.place, .same_as = layout.room, .source = source});
    if (one.id == "RUG") {
      made.at = made.at | (is_in(layout.rooms[one.second_place]) & is(one.id, "RUG_DRAGON")) |
                (is_in(home_of("SAPPH")) & is(one.id, "RUG_HOVER"));
    }
  }
}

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
