#include "worlds/formats/halfstreet/compile/layout.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace clew::halfstreet {
namespace {

VariableId add_variable(World& world, Variable variable, Domain domain, Value start = 0) {
  // Most variables are floors, which follow each other and have the same values.
  const auto same = [](const DomainValue& a, const DomainValue& b) {
    return a.id == b.id && a.name == b.name;
  };
  if (world.domains.empty() || !std::ranges::equal(world.domains.back(), domain, same))
    world.domains.add(std::move(domain));
  variable.domain = static_cast<DomainId>(world.domains.size() - 1);
  world.start.add(start);
  return world.variables.add(std::move(variable));
}

Domain yes_or_no() { return {{"no", "no"}, {"yes", "yes"}}; }

void add_slot(World& world, Slot& slot, Variable variable, const Datum& start) {
  Domain domain;
  for (const Datum& value : slot.values) domain.push_back({spelling_of(value), spelling_of(value)});
  slot.variable = add_variable(world, std::move(variable), std::move(domain), slot.index(start));
}

void allow_countdown(Slot& slot, const DiagnosticLog& limits) {
  std::optional<double> last;
  for (const Datum& value : std::vector(slot.values)) {
    // If it is one more than the last, it counts down through that.
    if (const auto lower = std::exchange(last, number_of(value)); lower && *lower == *last - 1) continue;
    limits.heed_limits();
    std::vector<double> lower;
    for (double left = number_of(value).value_or(0); left > 0;) lower.push_back(--left);
    std::for_each(lower.rbegin(), lower.rend(), [&](double left) { slot.allow({left}); });
  }
}

/// "Hall" of "[ Hall ]".
std::string plain_title(std::string_view title) {
  if (title.size() > 2 && title.starts_with('[') && title.ends_with(']'))
    title = trimmed(title.substr(1, title.size() - 2));
  return std::string(title);
}

}  // namespace

/// What the rest of the vault says of each encounter and item, from one pass over it.
struct Layout::Survey {
  struct OfItem {
    std::set<Value> homes;
    bool starts_held = false;
    std::vector<const Setting*> wanted;  ///< By transitions.
    std::vector<std::string> counted;    ///< The keys that actions count down.
  };

  std::vector<OfItem> items;
  std::vector<std::vector<Value>> encounter_rooms;
  std::set<std::string> assigned_flags;
  std::vector<std::vector<Value>> exits;
  /// Where the start, a drink or waking puts the player.
  std::vector<Value> entries;
  std::vector<std::optional<Value>> retreats;  ///< By room.
  std::set<Value> retreat_rooms;
};

Layout::Survey Layout::survey() const {
  Survey found{.items = std::vector<Survey::OfItem>(vault.items.size()),
               .encounter_rooms = std::vector<std::vector<Value>>(vault.encounters.size()),
               .entries = {room_of(vault.start.id)}};
  if (drink != nullptr)
    extend(found.entries, {room_of(drink->maze->destination.id), room_of(drink->maze->wake.id)});
  for (Value where = 0; where < vault.rooms.size(); ++where) {
    for (const Name& item : vault.rooms[where].items)
      found.items[*vault.items.find(item.id)].homes.insert(where);
    found.exits.emplace_back();
    for (const auto& exit : vault.rooms[where].exits) {
      if (exit) found.exits.back().push_back(room_of(exit->to.id));
    }
    found.retreats.emplace_back();
    const auto encounter = encounter_in(where);
    if (!encounter) continue;
    found.encounter_rooms[*encounter].push_back(where);
    if (const auto& retreat = vault.encounters[*encounter].retreat)
      found.retreat_rooms.insert(found.retreats.back().emplace(room_of(retreat->id)));
  }
  for (const Name& item : vault.inventory) found.items[*vault.items.find(item.id)].starts_held = true;
  for_each_transition(vault, [&](const Transition& one) {
    const auto item = one.item ? vault.items.find(one.item->id) : std::nullopt;
    for (const Setting& wanted : one.state) {
      if (item) found.items[*item].wanted.push_back(&wanted);
    }
  });
  for (const Recipe& recipe : vault.recipes) {
    if (recipe.counted_item)
      found.items[*vault.items.find(recipe.counted_item->id)].counted.push_back(recipe.counted_key);
  }
  for_each_assignment(vault, [&](const Setting& flag) { found.assigned_flags.insert(flag.key); });
  return found;
}

Layout::Layout(const Vault& source, World& world, const DiagnosticLog& limits) : vault(source) {
  for (const Recipe& recipe : vault.recipes) {
    if (recipe.maze) drink = &recipe;
  }
  add_rooms(world);
  Domain levels;
  for (const char* level : kLevels) levels.push_back({level, level});
  resolve = add_variable(world, {"resolve", "your resolve", Role::choice, {}, vault.start.at}, levels);
  for (const Finale& finale : vault.finales) {
    if (!begun && finale.flags.empty() && has_id(vault.priority, finale.name.id))
      begun = add_variable(world, {"first command", "the first command", Role::mark, {}, finale.name.at},
                           yes_or_no());
  }
  add_flags(world, limits);
  const Survey surveyed = survey();
  for (std::size_t i = 0; i < vault.encounters.size(); ++i) {
    limits.heed_limits();
    add_encounter(i, surveyed, world);
  }
  for (std::size_t i = 0; i < vault.items.size(); ++i) add_item(i, surveyed, world, limits);
  add_lighters(world);
}

void Layout::add_rooms(World& world) {
  std::map<std::string, int> titles;
  for (const Room& one : vault.rooms) ++titles[plain_title(one.title)];
  Domain rooms;
  for (const Room& one : vault.rooms) {
    const std::string title = plain_title(one.title);
    rooms.push_back({one.name.id, titles[title] > 1 ? fmt::format("{} ({})", title, one.name.id) : title});
    world.rooms.push_back({.description = one.description});
    encounter_in_.push_back(one.encounter ? vault.encounters.find(one.encounter->id) : std::nullopt);
  }
  room = add_variable(world, {"room", "room", Role::room, {}, vault.start.at}, std::move(rooms),
                      room_of(vault.start.id));
}

void Layout::add_flags(World& world, const DiagnosticLog& limits) {
  std::map<std::string, Span> places;
  const auto allow = [&](const Setting& setting) {
    limits.heed_limits();
    places.try_emplace(setting.key, setting.at);
    flags[setting.key].allow({});
    flags[setting.key].allow(setting.value);
  };
  for_each_assignment(vault, allow);
  for (const Encounter& encounter : vault.encounters)
    allow({encounter.name.id + ".resolved", {true}, encounter.name.at});
  if (drink != nullptr) {
    for (const char* name : {"drunk", "drunkSecretFound"}) {
      for (const bool value : {true, false}) allow({name, {value}, drink->name.at});
    }
    allow({"drunkMoves", {0.0}, drink->name.at});
    for (const Datum& value : std::vector(flags["drunkMoves"].values)) {
      limits.heed_limits();
      for (double moves = number_of(value).value_or(0); ++moves < drink->maze->max_moves;)
        flags["drunkMoves"].allow({moves});
    }
  }
  for (const Finale& finale : vault.finales) {
    for (const Setting& wanted : finale.flags) {
      // The maze's count has no room for a number that it could not go on from.
      if (drink == nullptr || wanted.key != "drunkMoves") allow(wanted);
    }
  }
  for (auto& [name, slot] : flags) {
    limits.heed_limits();
    const bool is_plain = slot.values == std::vector<Datum>{{}, {true}};
    add_slot(
        world, slot,
        {name, is_plain ? name : in_quotes(name), is_plain ? Role::flag : Role::choice, {}, places[name]},
        {});
  }
}

// Whether the player can be in one of its rooms without ever having walked into one, whatever the locks.
bool Layout::is_only_walked_into(std::size_t encounter, const Survey& survey) const {
  const auto is_put_in = [&](Value where) {
    return survey.retreat_rooms.contains(where) || std::ranges::count(survey.entries, where) > 0;
  };
  if (std::ranges::none_of(survey.encounter_rooms[encounter], is_put_in)) return true;
  std::vector<Value> pending = survey.entries;
  std::vector<bool> seen(vault.rooms.size());
  while (!pending.empty()) {
    const Value here = pending.back();
    pending.pop_back();
    if (encounter_in(here) == encounter) return false;
    if (seen[here]) continue;
    seen[here] = true;
    for (const Value next : survey.exits[here]) {
      if (encounter_in(next) != encounter) pending.push_back(next);
    }
    if (const auto retreat = survey.retreats[here]) pending.push_back(*retreat);
  }
  return true;
}

void Layout::add_encounter(std::size_t index, const Survey& survey, World& world) {
  const Encounter& encounter = vault.encounters[index];
  EncounterLayout layout{.phases = {""}, .rooms = survey.encounter_rooms[index]};
  const auto add_phase = [&](const std::string& id) {
    if (layout.phase_values.try_emplace(id, static_cast<Value>(layout.phases.size())).second)
      layout.phases.push_back(id);
  };
  for (const Phase& phase : encounter.phases) add_phase(phase.name.id);
  bool can_restart = survey.assigned_flags.contains(encounter.name.id + ".resolved");
  for (const Phase& phase : encounter.phases) {
    for (const Transition& one : phase.transitions) {
      can_restart = can_restart || (one.to.id == "failed" && encounter.retreat);
      if (one.to.id != "resolved" && one.to.id != "failed") add_phase(one.to.id);
    }
  }
  layout.is_waiting = !can_restart && is_only_walked_into(index, survey);

  Domain domain{layout.is_waiting ? DomainValue{"resolved", "resolved"} : DomainValue{"none", "not active"}};
  for (std::size_t i = 1; i < layout.phases.size(); ++i)
    domain.push_back({layout.phases[i], "in its phase " + in_quotes(layout.phases[i])});
  const Value first = static_cast<Value>(*encounter.phases.find(encounter.initial.id)) + 1;
  layout.phase = add_variable(world,
                              {encounter.name.id + ".phase",
                               "the encounter " + in_quotes(encounter.name.id),
                               Role::choice,
                               {},
                               encounter.name.at},
                              std::move(domain), layout.is_waiting ? first : kNoPhase);
  encounters.push_back(std::move(layout));
}

void Layout::add_item(std::size_t index, const Survey& survey, World& world, const DiagnosticLog& limits) {
  limits.heed_limits();
  const Survey::OfItem& said = survey.items[index];
  const Item& item = vault.items[index];
  const std::string& id = item.name.id;
  const std::string name = in_quotes(id);
  ItemLayout layout{.homes = said.homes, .starts_held = said.starts_held};
  layout.hand = add_variable(world, {id, name, Role::hand, {}, item.name.at},
                             {{"away", "not carried"}, {"inv", "carried", DomainValue::Kind::carried}},
                             said.starts_held ? 1 : 0);
  for (Value where = 0; where < vault.rooms.size(); ++where) {
    const bool is_home = said.homes.contains(where);
    if (!is_home && !item.takeable && !said.starts_held) continue;
    Domain domain = yes_or_no();
    if (is_home) domain.push_back({"endless", "in endless supply"});
    layout.floor[where] = add_variable(world,
                                       {fmt::format("{}@{}", id, vault.rooms[where].name.id),
                                        name,
                                        Role::floor,
                                        {},
                                        item.name.at,
                                        layout.hand,
                                        where},
                                       std::move(domain), is_home ? kLying : kAbsent);
  }

  for (const Setting& setting : item.initial) layout.initial[setting.key] = setting.value;
  const auto slot = [&](const std::string& key) -> Slot& {
    layout.keys[key].allow(layout.initial[key]);
    return layout.keys[key];
  };
  for (const Setting& setting : item.initial) slot(setting.key);
  if (item.lightable) {
    for (const bool lit : {false, true}) slot(vault.light.lit).allow({lit});
    slot(vault.light.burn).allow({0.0});
    slot(vault.light.burn).allow({static_cast<double>(vault.light.max_turns)});
    allow_countdown(slot(vault.light.burn), limits);
  }
  for (const Setting* wanted : said.wanted) slot(wanted->key);
  if (item.lighter && layout.keys.contains("uses")) allow_countdown(slot("uses"), limits);
  for (const std::string& key : said.counted) allow_countdown(slot(key), limits);
  // A state that is only ever asked for gets a value too, so that a finding can name it.
  for (const Setting* wanted : said.wanted) {
    limits.heed_limits();
    if (!number_of(wanted->value)) slot(wanted->key).allow(wanted->value);
  }
  for (auto& [key, values] : layout.keys) {
    add_slot(world, values,
             {fmt::format("{}.{}", id, key),
              fmt::format("{} of {}", in_quotes(key), name),
              Role::choice,
              {},
              item.name.at},
             layout.initial[key]);
  }
  if (item.lighter && has_uses(layout.initial["uses"])) lighters.push_back(index);
  items.push_back(std::move(layout));
}

void Layout::add_lighters(World& world) {
  if (std::ranges::none_of(
          lighters, [&](std::size_t item) { return number_of(items[item].initial["uses"]).has_value(); }))
    return;
  const auto position = [&](std::size_t item) {
    return std::ranges::find(vault.inventory, vault.items[item].name.id, &Name::id);
  };
  for (const std::size_t first : lighters) {
    for (const std::size_t second : lighters) {
      if (first == second) continue;
      const std::string& a = vault.items[first].name.id;
      const std::string& b = vault.items[second].name.id;
      ahead[{first, second}] = add_variable(
          world,
          {fmt::format("{} before {}", a, b), in_quotes(a), Role::choice, {}, vault.items[first].name.at},
          {{"no", "not used before " + in_quotes(b)}, {"yes", "used before " + in_quotes(b)}},
          position(first) < position(second) && position(second) != vault.inventory.end() ? 1 : 0);
    }
  }
}

std::optional<Test> Layout::lying(std::size_t item, Value where, Span at) const {
  const auto floor = items[item].floor.find(where);
  if (floor == items[item].floor.end()) return std::nullopt;
  return items[item].homes.contains(where) ? among(floor->second, {kLying, kEndless}, at)
                                           : equals(floor->second, kLying, at);
}

Either Layout::within_reach(std::size_t item, Span at) const {
  Either ways{{held(item, at)}};
  for (const auto& [where, floor] : items[item].floor)
    ways.push_back({equals(room, where, at), *lying(item, where, at)});
  return ways;
}

Test Layout::active(std::size_t encounter, Span at) const {
  Test test = among(encounters[encounter].phase, {}, at);
  for (Value phase = 1; phase < encounters[encounter].phases.size(); ++phase) test.values.push_back(phase);
  return test;
}

}  // namespace clew::halfstreet
