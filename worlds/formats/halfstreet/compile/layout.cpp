#include "worlds/formats/halfstreet/compile/layout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>

#include "support/text.hpp"

namespace clew::halfstreet {
namespace {

std::vector<Datum>::const_iterator place_for(const std::vector<Datum>& values, const Datum& datum) {
  const auto number = number_of(datum);
  return std::partition_point(values.begin(), values.end(), [&](const Datum& other) {
    return !number_of(other) || (number && *number_of(other) < *number);
  });
}

/// As a file would have it; "unset" for none.
std::string spelling_of(const Datum& datum) {
  if (const bool* truth = std::get_if<bool>(&datum.value)) return *truth ? "true" : "false";
  if (const auto number = number_of(datum)) return fmt::format("{}", *number);
  if (const auto* text = std::get_if<std::string>(&datum.value)) return '"' + *text + '"';
  const auto* list = std::get_if<Datum::List>(&datum.value);
  if (list == nullptr) return "unset";
  std::vector<std::string> items;
  for (const Datum& item : *list) items.push_back(spelling_of(item));
  return fmt::format("[{}]", fmt::join(items, ", "));
}

Domain yes_or_no() { return domain_of({"no", "yes"}); }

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

class LayoutMaker {
 public:
  LayoutMaker(const Vault& vault, World& world, const DiagnosticLog& limits)
      : vault_(vault), world_(world), limits_(limits), layout_{vault}, uses_(vault.items.size()) {
    layout_.items.resize(vault.items.size());
    layout_.encounters.resize(vault.encounters.size());
  }

  Layout run() && {
    note_uses();
    add_rooms();
    layout_.resolve = declare({"resolve", "your resolve", Role::choice}, vault_.start.at,
                              domain_of({kLevels.begin(), kLevels.end()}));
    for (const Finale& finale : vault_.finales) {
      if (!layout_.begun && finale.flags.empty() && contains(vault_.priority, finale.name.id, &Name::id))
        layout_.begun =
            declare({"first command", "the first command", Role::mark}, finale.name.at, yes_or_no());
    }
    add_flags();
    for (std::size_t i = 0; i < vault_.encounters.size(); ++i) add_encounter(i);
    for (std::size_t i = 0; i < vault_.items.size(); ++i) add_item(i);
    add_lighters();
    return std::move(layout_);
  }

 private:
  /// What the rest of the vault does with an item's state.
  struct Uses {
    Settings wanted;                   ///< By transitions.
    std::vector<std::string> counted;  ///< The keys that actions count down.
  };

  VariableId declare(Variable variable, Span at, Domain domain, Value start = 0) {
    // Most variables are floors, which follow each other and have the same values.
    const auto same = [](const DomainValue& a, const DomainValue& b) {
      return a.id == b.id && a.name == b.name;
    };
    if (world_.domains.empty() || !std::ranges::equal(world_.domains.back(), domain, same))
      world_.domains.add(std::move(domain));
    variable.domain = static_cast<DomainId>(world_.domains.size() - 1);
    variable.source = at;
    return add_variable(world_, std::move(variable), start);
  }

  void add_slot(Slot& slot, std::string id, std::string name, Role role, Span at, const Datum& start) {
    std::vector<std::string> spellings;
    for (const Datum& value : slot.values) spellings.push_back(spelling_of(value));
    slot.variable =
        declare({std::move(id), std::move(name), role}, at, domain_of(spellings), slot.index(start));
  }

  void note_uses() {
    for (const Name& item : vault_.inventory) layout_.items[vault_.items.of(item)].starts_held = true;
    for (const Encounter& encounter : vault_.encounters) {
      for (const Transition* one : encounter.transitions()) {
        if (const auto item = one->item ? vault_.items.find(one->item->id) : std::nullopt)
          extend(uses_[*item].wanted, one->state);
      }
    }
    for (const Recipe& recipe : vault_.recipes) {
      if (recipe.counted_item)
        uses_[vault_.items.of(*recipe.counted_item)].counted.push_back(recipe.counted_key);
      if (recipe.maze) layout_.drink = &recipe;
    }
    for (const Setting& flag : vault_.assignments()) assigned_flags_.insert(flag.key);
    if (const Recipe* drink = layout_.drink)
      extend(entries_, {vault_.rooms.of(drink->maze->destination), vault_.rooms.of(drink->maze->wake)});
  }

  void add_rooms() {
    std::map<std::string, int> titles;
    for (const Room& room : vault_.rooms) ++titles[plain_title(room.title)];
    Domain rooms;
    for (const Room& room : vault_.rooms) {
      const auto where = static_cast<Value>(rooms.size());
      const std::string title = plain_title(room.title);
      rooms.push_back(
          {room.name.id, titles[title] > 1 ? fmt::format("{} ({})", title, room.name.id) : title});
      world_.rooms.push_back({.description = room.description});
      for (const Name& item : room.items) layout_.items[vault_.items.of(item)].homes.insert(where);
      const auto encounter = room.encounter ? vault_.encounters.find(room.encounter->id) : std::nullopt;
      layout_.encounter_in.emplace_back(encounter);
      if (encounter) layout_.encounters[*encounter].rooms.push_back(where);
      std::vector<Value>& exits = exits_.emplace_back();
      for (const auto& exit : room.exits) {
        if (exit) exits.push_back(vault_.rooms.of(exit->to));
      }
      if (encounter && vault_.encounters[*encounter].retreat)
        retreat_rooms_.insert(retreats_[where] = vault_.rooms.of(*vault_.encounters[*encounter].retreat));
    }
    layout_.room = declare({"room", "room", Role::room}, vault_.start.at, std::move(rooms), entries_.front());
  }

  void add_flags() {
    std::map<std::string, Span> places;
    const auto allow = [&](const Setting& setting) {
      limits_.heed_limits();
      places.try_emplace(setting.key, setting.at);
      layout_.flags[setting.key].allow({});
      layout_.flags[setting.key].allow(setting.value);
    };
    std::ranges::for_each(vault_.assignments(), allow);
    for (const Encounter& encounter : vault_.encounters)
      allow({encounter.resolved_flag(), {true}, encounter.name.at});
    if (layout_.drink != nullptr) {
      for (const char* name : {"drunk", "drunkSecretFound"}) {
        for (const bool value : {true, false}) allow({name, {value}, layout_.drink->name.at});
      }
      allow({"drunkMoves", {0.0}, layout_.drink->name.at});
      for (const Datum& value : std::vector(layout_.flags["drunkMoves"].values)) {
        limits_.heed_limits();
        for (double moves = number_of(value).value_or(0); ++moves < layout_.drink->maze->max_moves;)
          layout_.flags["drunkMoves"].allow({moves});
      }
    }
    for (const Finale& finale : vault_.finales) {
      for (const Setting& wanted : finale.flags) {
        // The maze's count has no room for a number that it could not go on from.
        if (layout_.drink == nullptr || wanted.key != "drunkMoves") allow(wanted);
      }
    }
    for (auto& [name, slot] : layout_.flags) {
      limits_.heed_limits();
      const bool is_plain = slot.values == std::vector<Datum>{{}, {true}};
      add_slot(slot, name, is_plain ? name : in_quotes(name), is_plain ? Role::flag : Role::choice,
               places[name], {});
    }
  }

  /// Whether the player can be in one of its rooms only by having walked into one, whatever the locks.
  [[nodiscard]] bool is_only_walked_into(std::size_t encounter) const {
    const auto is_put_in = [&](Value where) {
      return retreat_rooms_.contains(where) || contains(entries_, where);
    };
    if (std::ranges::none_of(layout_.encounters[encounter].rooms, is_put_in)) return true;
    std::vector<Value> pending = entries_;
    std::vector<bool> seen(vault_.rooms.size());
    while (!pending.empty()) {
      const Value here = pending.back();
      pending.pop_back();
      if (layout_.encounter_in[here] == encounter) return false;
      if (seen[here]) continue;
      seen[here] = true;
      for (const Value next : exits_[here]) {
        if (layout_.encounter_in[next] != encounter) pending.push_back(next);
      }
      if (retreats_.contains(here)) pending.push_back(retreats_.at(here));
    }
    return true;
  }

  void add_encounter(std::size_t index) {
    limits_.heed_limits();
    const Encounter& encounter = vault_.encounters[index];
    EncounterLayout& layout = layout_.encounters[index];
    Domain domain(1);
    layout.phases.add("", kNoPhase);
    const auto add_phase = [&](const std::string& id) {
      if (layout.phases.add(id, domain.size())) domain.push_back({id, "in its phase " + in_quotes(id)});
    };
    for (const Phase& phase : encounter.phases) add_phase(phase.name.id);
    bool can_restart = assigned_flags_.contains(encounter.resolved_flag());
    for (const Transition* one : encounter.transitions()) {
      can_restart = can_restart || (one->to.id == "failed" && encounter.retreat);
      if (one->to.id != "resolved" && one->to.id != "failed") add_phase(one->to.id);
    }
    layout.is_waiting = !can_restart && is_only_walked_into(index);
    domain[kNoPhase] =
        layout.is_waiting ? DomainValue{"resolved", "resolved"} : DomainValue{"none", "not active"};
    const std::string& id = encounter.name.id;
    layout.phase =
        declare({id + ".phase", "the encounter " + in_quotes(id), Role::choice}, encounter.name.at,
                std::move(domain), layout.is_waiting ? layout.value_of(encounter.initial) : kNoPhase);
  }

  void add_item(std::size_t index) {
    limits_.heed_limits();
    const Item& item = vault_.items[index];
    const auto& [id, at] = item.name;
    const std::string name = in_quotes(id);
    ItemLayout& layout = layout_.items[index];
    layout.hand = declare({id, name, Role::hand}, at,
                          {{"away", "not carried"}, {"inv", "carried", DomainValue::Kind::carried}},
                          layout.starts_held ? 1 : 0);
    for (Value where = 0; where < vault_.rooms.size(); ++where) {
      const bool is_home = layout.homes.contains(where);
      if (!is_home && !item.takeable && !layout.starts_held) continue;
      Domain domain = yes_or_no();
      if (is_home) domain.push_back({"endless", "in endless supply"});
      Variable floor{.id = id + '@' + vault_.rooms[where].name.id,
                     .name = name,
                     .role = Role::floor,
                     .thing = layout.hand,
                     .room = where};
      layout.floor[where] = declare(std::move(floor), at, std::move(domain), is_home ? kLying : kAbsent);
    }
    allow_states(item, uses_[index], layout);
    for (auto& [key, slot] : layout.keys)
      add_slot(slot, id + '.' + key, in_quotes(key) + " of " + name, Role::choice, at, layout.initial[key]);
    if (item.lighter && has_uses(layout.initial["uses"])) layout_.lighters.push_back(index);
  }

  void allow_states(const Item& item, const Uses& uses, ItemLayout& layout) const {
    for (const Setting& setting : item.initial) layout.initial[setting.key] = setting.value;
    const auto slot = [&](const std::string& key) -> Slot& {
      layout.keys[key].allow(layout.initial[key]);
      return layout.keys[key];
    };
    for (const Setting& setting : joined(item.initial, uses.wanted)) slot(setting.key);
    if (item.lightable) {
      for (const bool lit : {false, true}) slot(vault_.light.lit).allow({lit});
      for (const int turns : {0, vault_.light.max_turns})
        slot(vault_.light.burn).allow({static_cast<double>(turns)});
      allow_countdown(slot(vault_.light.burn), limits_);
    }
    if (item.lighter && layout.keys.contains("uses")) allow_countdown(slot("uses"), limits_);
    for (const std::string& key : uses.counted) allow_countdown(slot(key), limits_);
    // A state that is only ever asked for gets a value too, so that a finding can name it.
    for (const Setting& wanted : uses.wanted) {
      limits_.heed_limits();
      if (!number_of(wanted.value)) slot(wanted.key).allow(wanted.value);
    }
  }

  void add_lighters() {
    const auto can_run_out = [&](std::size_t item) {
      return number_of(layout_.items[item].initial["uses"]).has_value();
    };
    if (std::ranges::none_of(layout_.lighters, can_run_out)) return;
    const auto position = [&](const Name& item) {
      return std::ranges::find(vault_.inventory, item.id, &Name::id);
    };
    for (const std::size_t first : layout_.lighters) {
      for (const std::size_t second : layout_.lighters) {
        if (first == second) continue;
        const Name& a = vault_.items[first].name;
        const Name& b = vault_.items[second].name;
        layout_.ahead[{first, second}] =
            declare({a.id + " before " + b.id, in_quotes(a.id), Role::choice}, a.at,
                    {{"no", "not used before " + in_quotes(b.id)}, {"yes", "used before " + in_quotes(b.id)}},
                    position(a) < position(b) && position(b) != vault_.inventory.end() ? 1 : 0);
      }
    }
  }

  const Vault& vault_;
  World& world_;
  const DiagnosticLog& limits_;
  Layout layout_;
  std::vector<Uses> uses_;
  std::set<std::string> assigned_flags_;
  /// Where the start, a drink or waking puts the player.
  std::vector<Value> entries_{vault_.rooms.of(vault_.start)};
  std::vector<std::vector<Value>> exits_;
  std::map<Value, Value> retreats_;
  std::set<Value> retreat_rooms_;
};

}  // namespace

bool is_truthy(const Datum& datum) {
  return datum != Datum{} && datum != Datum{false} && datum != Datum{0.0} && datum != Datum{std::string()};
}

void Slot::allow(const Datum& datum) {
  const auto place = place_for(values, datum);
  const bool is_known = number_of(datum) ? place != values.end() && *place == datum
                                         : std::find(values.cbegin(), place, datum) != place;
  if (!is_known) values.insert(place, datum);
}

Value Slot::index(const Datum& datum) const {
  const auto found = number_of(datum) ? place_for(values, datum) : std::ranges::find(values, datum);
  if (found == values.end() || *found != datum) throw std::logic_error("a value of a vault was not foreseen");
  return static_cast<Value>(found - values.begin());
}

Test Slot::where(const std::function<bool(const Datum&)>& wanted, Span at) const {
  Test test{.variable = variable, .source = at};
  for (Value value = 0; value < values.size(); ++value) {
    if (wanted(values[value])) test.values.push_back(value);
  }
  return test;
}

Test Slot::is(const Datum& datum, Span at) const {
  return where(
      [&](const Datum& other) { return other == datum && !std::holds_alternative<Datum::List>(other.value); },
      at);
}

std::vector<Step> Slot::count(const std::function<double(double)>& change, const Condition& when,
                              Span at) const {
  std::vector<Step> steps;
  for (Value value = 0; value < values.size(); ++value) {
    const auto number = number_of(values[value]);
    if (!number || change(*number) == *number) continue;
    const auto amount =
        static_cast<std::int32_t>(index({change(*number)})) - static_cast<std::int32_t>(value);
    if (steps.empty() || steps.back().amount != amount)
      steps.push_back(shift(variable, amount, at, joined(when, {among(variable, {}, at)})));
    steps.back().when.back().values.push_back(value);
  }
  // No step may take up a value that an earlier one has just moved.
  if (!steps.empty() && steps.back().amount > 0) std::ranges::reverse(steps);
  return steps;
}

Layout lay_out(const Vault& vault, World& world, const DiagnosticLog& limits) {
  return LayoutMaker(vault, world, limits).run();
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
  return among(encounters[encounter].phase,
               values_except(encounters[encounter].phases.names().size(), kNoPhase), at);
}

}  // namespace clew::halfstreet
