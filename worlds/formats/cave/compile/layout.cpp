// The cave's variables, and how to tell from them where each object is.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"
#include "worlds/formats/cave/read/built_ins.hpp"
#include "worlds/formats/cave/compile/regions.hpp"
#include "worlds/formats/cave/compile/rule_builder.hpp"

namespace clew::cave {
namespace {

/// The one state in which each of these can be taken.
constexpr auto kLooseStates = std::to_array<KnownState>({{"AXE", "AXE_HERE"},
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

Domain counting_to(std::size_t most) {
  Domain numbers;
  for (std::size_t i = 0; i <= most; ++i) numbers.push_back({std::to_string(i), std::to_string(i)});
  return numbers;
}

bool is_portable(const Object& object) {
  if (object.id == "WATER" || object.id == "OIL") return false;
  if (object.place == kLimbo && std::ranges::count(kLatecomers, object.id) == 0) return false;
  return !object.is_immovable || std::ranges::count(kLooseStates, object.id, &KnownState::object) > 0;
}

}  // namespace

Workshop::Workshop(Game& made, Complaints& found)
    : game(made),
      database(made.database),
      layout(made.layout),
      complaints(found),
      namer(made.database, found) {
  add_rooms();
  layout.things.resize(database.objects.size());
  for (const ObjectId id : database.objects.ids()) add_place(id);
  add_states();
  add_bookkeeping();
  for (const ObjectId id : database.objects.ids()) locate(id);
}

VariableId Workshop::add_variable(Variable variable, Domain domain, Value start) {
  variable.domain = domain.empty() ? places_ : world.domains.add(std::move(domain));
  variable.source = source_;
  world.start.push_back(start);
  return world.variables.add(std::move(variable));
}

void Workshop::add_rooms() {
  const IdVector<LocationId, std::string> regions = regions_of(database);
  Domain rooms;
  layout.rooms.resize(database.sites.size());
  for (const LocationId id : database.sites.ids()) {
    const Site& site = database.sites[id];
    if (id == kLimbo || site.is_forced()) continue;
    complaints.heed_limits();
    layout.rooms[id] = static_cast<Value>(rooms.size());
    layout.sites.push_back(id);
    rooms.push_back({site.id, namer.name_of(id)});
    world.rooms.push_back({.description = world.prose.add({site.long_text}), .region = regions[id]});
  }
  cite(database.sites[*database.site("LOC_START")].source);
  layout.room = add_variable({"room", "room", Role::room}, rooms, *room("LOC_START"));
  layout.carried = static_cast<Value>(rooms.size());
  layout.gone = layout.carried + 1;
  rooms.push_back({"inv", "carried", DomainValue::Kind::carried});
  rooms.push_back({database.sites[kLimbo].id, "nowhere", DomainValue::Kind::gone});
  places_ = world.domains.add(std::move(rooms));
}

void Workshop::add_place(ObjectId id) {
  const Object& one = database.objects[id];
  if (!is_portable(one) && !one.is_treasure && std::ranges::count(kFleeting, one.id) == 0) return;
  cite(one.source);
  Layout::Thing& made = layout.things[id];
  made.place =
      add_variable({one.id, namer.name_of(id), Role::place}, {}, home_of(one.id).value_or(layout.gone));
  if (!is_portable(one)) return;
  made.carried = Condition{equals(*made.place, layout.carried, source_)};
  made.loose = Condition();
}

void Workshop::add_states() {
  for (const ObjectId id : database.objects.ids()) {
    const Object& one = database.objects[id];
    Layout::Thing& made = layout.things[id];
    cite(one.source);
    const Variable variable{fmt::format("{}.state", one.id), namer.name_of(id), Role::choice};
    if (std::ranges::count(kGems, one.id) > 0) {
      made.is_gem = true;
      made.state = add_variable(
          variable, {{"UNSEEN", "unseen"}, {"FOUND", "seen"}, {"IN_CAVITY", "set in the cavity"}});
      continue;
    }
    if (std::ranges::count(kKnownStates, one.id, &KnownState::object) == 0) continue;
    Domain states;
    for (const std::string& label : one.states) states.push_back({label, label});
    for (const KnownState& known : kKnownStates) {
      if (known.object != one.id) continue;
      auto state = std::ranges::find(states, known.label, &DomainValue::id);
      if (state == states.end()) {
        complaints.error(one.source, "missing-state",
                         fmt::format("{} has no state {}", in_quotes(one.id), in_quotes(known.label)),
                         "the game's rules for this object need it");
        state = states.insert(state, {std::string(known.label)});
      }
      state->name = known.words;
    }
    made.state = add_variable(variable, std::move(states));
  }
  for (const KnownState& known : kLooseStates) {
    const auto id = database.object(known.object);
    if (id && layout.things[*id].loose) layout.things[*id].loose = is(known.object, known.label).any.front();
  }
  // The game gives them these states when they are first seen.
  for (const KnownState& first : {KnownState{"RUG", "RUG_DRAGON"}, KnownState{"CHAIN", "CHAINING_BEAR"}}) {
    const auto value = state_of(first.object, first.label);
    if (value && object(first.object)->is_immovable) world.start[*thing(first.object)->state] = *value;
  }
  if (const auto id = database.object("PLANT2"); id && thing("PLANT") != nullptr)
    layout.things[*id].state = thing("PLANT")->state;
}

void Workshop::add_bookkeeping() {
  cite(world.variables[layout.room].source);
  layout.held = add_variable({"held", "the number of things carried", Role::counter}, counting_to(kMostHeld));
  layout.asked =
      add_variable({"asked", "the game", Role::choice}, {{"nothing", "asking nothing"},
                                                         {"bare-hands", "asking about bare hands"},
                                                         {"another-life", "offering another life"}});
  layout.deaths = add_variable({"deaths", "the number of deaths", Role::counter},
                               counting_to(database.obituaries.size()));
  const Domain no_yes{{"false", "clear"}, {"true", "set"}};
  layout.gave_up = add_variable({"gave-up", "the chance to give up", Role::mark}, no_yes);
  cite("EGGS");
  layout.chant = add_variable({"chant", "the number of words chanted", Role::counter}, counting_to(3));
  cite("CHEST");
  layout.chest_hidden = add_variable({"chest-hidden", "the pirate's visit", Role::mark}, no_yes);
  cite("JADE");
  layout.jade_fetched = add_variable({"jade-fetched", "the bird's errand", Role::mark}, no_yes);
}

When Workshop::is_at_either_end(const Object& one) const {
  return is_where([&](LocationId id, const Site&) { return id == one.place || id == one.second_place; });
}

void Workshop::locate(ObjectId id) {
  const Object& one = database.objects[id];
  Layout::Thing& made = layout.things[id];
  cite(one.source);
  When at = is_at_either_end(one);
  if (one.id == "TROLL") {
    at = at & lies_in(one.id, home_of(one.id));
  } else if (one.id == "TROLL2" && object("TROLL") != nullptr) {
    at = is_at_either_end(*object("TROLL")) & lies_in("TROLL", layout.gone);
  } else if (one.id == "DRAGON") {
    at = (at & is(one.id, "DRAGON_BARS")) | (is_in(room("LOC_SECRET5")) & is_not(one.id, "DRAGON_BARS"));
  } else if (one.id == "WATER" || one.id == "OIL") {
    const When full = carried("BOTTLE") & is("BOTTLE", fmt::format("{}_BOTTLE", one.id));
    if (!full.any.empty()) made.carried = full.any.front();
  } else if (made.place && (made.loose || one.second_place == kLimbo)) {
    at = When::of({.variable = *made.place, .same_as = layout.room, .source = source_});
    if (one.id == "RUG") {
      at = at | (is_in(layout.rooms[one.second_place]) & is(one.id, "RUG_DRAGON")) |
           (is_in(home_of("SAPPH")) & is(one.id, "RUG_HOVER"));
    }
  }
  made.at = std::move(at.any);
}

}  // namespace clew::cave
