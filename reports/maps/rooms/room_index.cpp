#include "reports/maps/rooms/room_index.hpp"

#include <fmt/format.h>

#include <numeric>
#include <set>
#include <tuple>

#include "engine/search.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostRoomsOfAWay = 3;

bool admits(const Test& test, Value value) {
  return test.same_as || std::ranges::binary_search(test.values, value) != test.negated;
}

bool has_test(const Condition& condition, const Test& test) {
  return std::ranges::any_of(condition, [&](const Test& other) {
    return other.variable == test.variable && other.values == test.values && other.negated == test.negated &&
           other.same_as == test.same_as;
  });
}

bool asks_no_more(const Condition& weaker, const Condition& stronger) {
  return std::ranges::all_of(weaker, [&](const Test& test) { return has_test(stronger, test); });
}

bool contradicts_itself(const Condition& condition) {
  return std::ranges::any_of(condition, [&](const Test& test) {
    const auto is_ruled_out = [&](Value value) {
      return std::ranges::any_of(condition, [&](const Test& other) {
        return other.variable == test.variable && !admits(other, value);
      });
    };
    return !test.negated && !test.same_as && std::ranges::all_of(test.values, is_ruled_out);
  });
}

struct Change {
  const Step& step;
  const Case& option;
  const Action& action;
};

/// The steps of the actions that may change `variable`.
std::vector<Change> changes_to(const World& world, VariableId variable) {
  std::vector<Change> changes;
  for (const Action& action : world.actions) {
    for (const Case& option : action.cases) {
      for (const Outcome& outcome : option.outcomes) {
        for (const Step& step : outcome.steps) {
          if (step.kind != Step::Kind::say && step.variable == variable)
            changes.push_back({step, option, action});
        }
      }
    }
  }
  return changes;
}

/// Whether a thing is only ever in the room where it starts, or nowhere.
bool stays_put(const World& world, VariableId thing) {
  const Domain& places = world.domain(thing);
  for (const auto& [step, option, action] : changes_to(world, thing)) {
    if (step.kind != Step::Kind::set) return false;
    if (step.value != world.start[thing] && places[step.value].kind != DomainValue::Kind::gone) return false;
  }
  return places[world.start[thing]].kind == DomainValue::Kind::plain;
}

/// Those of the first test that lists some, or else all.
Values rooms_named(const World& world, VariableId room, const Action& action, const Case& option) {
  for (const Condition* condition : {&action.offered, &option.when}) {
    for (const Test& test : *condition) {
      if (test.variable == room && !test.negated && !test.same_as) return test.values;
    }
  }
  Values rooms(world.domain(room).size());
  std::iota(rooms.begin(), rooms.end(), Value{0});
  return rooms;
}

/// The chance of each room, or of none.
std::map<std::optional<Value>, double> targets_of(const Case& option, VariableId here) {
  const auto weight_of = [](const Outcome& outcome) { return outcome.weight_from ? 1.0 : outcome.weight; };
  double whole = 0;
  for (const Outcome& outcome : option.outcomes) whole += weight_of(outcome);
  std::map<std::optional<Value>, double> targets;
  for (const Outcome& outcome : option.outcomes) {
    if (weight_of(outcome) == 0) continue;
    std::set<std::optional<Value>> rooms{std::nullopt};
    for (const Step& step : outcome.steps) {
      if (step.kind != Step::Kind::set || step.variable != here) continue;
      if (step.when.empty()) rooms.clear();
      rooms.insert(step.value);
    }
    for (const std::optional<Value>& room : rooms) targets[room] += weight_of(outcome) / whole;
  }
  return targets;
}

bool is_opposite(const World& world, const Test& a, const Test& b) {
  bool covers_all = a.variable == b.variable && !a.same_as && !b.same_as;
  for (Value value = 0; covers_all && value < world.domain(a.variable).size(); ++value)
    covers_all = admits(a, value) || admits(b, value);
  return covers_all;
}

/// Where `other` is `needs` but for the opposite of one test, that test decides nothing.
void drop_what_makes_no_odds(const World& world, Condition& needs, const Condition& other) {
  for (auto test = needs.begin(); test != needs.end(); ++test) {
    const auto is_met = [&](const Test& one) {
      return has_test(needs, one) || is_opposite(world, one, *test);
    };
    if (!asks_no_more(other, needs) && std::ranges::all_of(other, is_met)) return (void)needs.erase(test);
  }
}

void merge_way(const World& world, RoomWay way, std::vector<RoomWay>& ways) {
  const auto known = std::ranges::find_if(ways, [&](const RoomWay& other) {
    return std::tie(other.from, other.to, other.detour) == std::tie(way.from, way.to, way.detour);
  });
  if (known == ways.end()) return ways.push_back(std::move(way));
  known->least_chance = std::min(known->least_chance, way.least_chance);
  known->most_chance = std::max(known->most_chance, way.most_chance);
  Condition& needs = way.needs.front();
  for (const Condition& old : known->needs) drop_what_makes_no_odds(world, needs, old);
  if (std::ranges::any_of(known->needs, [&](const Condition& old) { return asks_no_more(old, needs); }))
    return;
  std::erase_if(known->needs, [&](const Condition& old) { return asks_no_more(needs, old); });
  known->needs.push_back(needs);
}

/// Without their words.
std::vector<RoomWay> ways_by(const World& world, ActionId id, Budget& budget) {
  const VariableId here = *world.room_variable();
  std::vector<RoomWay> ways;
  for (const Case& option : world.actions[id].cases) {
    auto targets = targets_of(option, here);
    if (option.detour.empty()) targets.erase(std::nullopt);
    if (targets.empty() || contradicts_itself(option.when)) continue;
    budget.require();
    const Values rooms = rooms_where(world, world.actions[id], option);
    std::vector<std::optional<Value>> sources(1);
    if (rooms.size() <= kMostRoomsOfAWay) sources.assign(rooms.begin(), rooms.end());
    Condition needs = option.when;
    std::erase_if(needs, [&](const Test& test) {
      return test.variable == here || world.variables[test.variable].role == Role::mark;
    });
    for (const std::optional<Value>& from : sources) {
      for (const auto& [to, chance] : targets) {
        if (to != from || !option.detour.empty())
          merge_way(world, {id, from, to, {needs}, chance, chance, option.detour}, ways);
      }
    }
  }
  return ways;
}

/// Leaves what sets a detour apart from the plain ones among `ways`, which are those of its action.
void set_apart(RoomWay& detour, const std::vector<RoomWay>& ways) {
  const auto goes_there_anyway = [&](const RoomWay& other) {
    return other.detour.empty() && other.from == detour.from && other.to == detour.to;
  };
  if (detour.to == detour.from || std::ranges::any_of(ways, goes_there_anyway)) detour.to.reset();
  for (const RoomWay& plain : ways) {
    if (detour.to || !plain.detour.empty() || plain.from != detour.from || plain.needs.size() != 1) continue;
    for (Condition& needs : detour.needs)
      std::erase_if(needs, [&](const Test& test) { return has_test(plain.needs.front(), test); });
  }
}

std::vector<RoomWay> ways_of(const World& world, Budget& budget) {
  std::vector<RoomWay> all;
  for (const ActionId id : world.actions.ids()) {
    const std::string& label = world.actions[id].label;
    const std::vector<RoomWay> ways = ways_by(world, id, budget);
    for (const RoomWay& found : ways) {
      RoomWay& way = all.emplace_back(found);
      if (!way.detour.empty()) set_apart(way, ways);
      way.word = label.starts_with("go ") ? label.substr(3) : label;
      way.bearing = bearing_of(way.word);
      const long least = std::max(1L, std::lround(100 * way.least_chance));
      const long most = std::max(1L, std::lround(100 * way.most_chance));
      const std::string chance =
          least < most ? fmt::format("{}–{}%", least, most) : fmt::format("{}%", least);
      way.terms = spaced({brief_words(world, way.needs), least < 100 ? chance : ""}, ", ");
    }
  }
  return all;
}

std::vector<bool> rooms_led_to(const World& world, const std::vector<RoomWay>& ways) {
  const VariableId room = *world.room_variable();
  const auto moves = [&](const Step& step) { return step.kind != Step::Kind::say && step.variable == room; };
  bool can_go_anywhere = std::ranges::any_of(world.after_move, moves);
  for (const Change& change : changes_to(world, room)) can_go_anywhere |= change.step.kind != Step::Kind::set;
  std::vector<bool> is_led_to(world.domain(room).size(), can_go_anywhere);
  std::vector<Values> onward(is_led_to.size());
  is_led_to[world.start[room]] = true;
  for (const RoomWay& way : ways) {
    if (way.to && way.from) onward[*way.from].push_back(*way.to);
    if (way.to && !way.from) is_led_to[*way.to] = true;
  }
  return reachable_from(is_led_to, [&](std::size_t from) { return onward[from]; });
}

/// Where a thing that starts nowhere turns up, if that can only be one room.
std::optional<Value> room_of_first_sight(const World& world, VariableId thing) {
  std::set<Value> rooms;
  for (const auto& [step, option, action] : changes_to(world, thing)) {
    // A rule that asks where the thing is only moves it.
    if (mentions(step.when, thing) || mentions(option.when, thing) || mentions(action.offered, thing))
      continue;
    const bool is_set = step.kind == Step::Kind::set;
    const DomainValue::Kind kind = is_set ? world.domain(thing)[step.value].kind : DomainValue::Kind::carried;
    if (kind == DomainValue::Kind::plain) rooms.insert(step.value);
    if (kind != DomainValue::Kind::carried) continue;
    for (const Value room : rooms_where(world, action, option)) rooms.insert(room);
  }
  return rooms.size() == 1 ? std::optional(*rooms.begin()) : std::nullopt;
}

}  // namespace

Values rooms_where(const World& world, const Action& action, const Case& option) {
  const VariableId room = *world.room_variable();
  Values rooms = rooms_named(world, room, action, option);
  for (const Condition* condition : {&action.offered, &option.when}) {
    for (const Test& test : *condition) {
      if (test.variable == room) std::erase_if(rooms, [&](Value one) { return !admits(test, one); });
      if (rooms.size() > 1 && test.same_as == room && !test.negated && stays_put(world, test.variable))
        std::erase_if(rooms, [&](Value one) { return one != world.start[test.variable]; });
    }
  }
  return rooms;
}

std::optional<Value> starting_room(const World& world, VariableId thing) {
  const Variable& variable = world.variables[thing];
  if (variable.role == Role::floor && world.start[thing] != 0) return variable.room;
  const bool is_in_a_room =
      variable.role == Role::place && world.start[thing] < world.domain(*world.room_variable()).size();
  return is_in_a_room ? std::optional(world.start[thing]) : std::nullopt;
}

RoomIndex::RoomIndex(const World& source, Budget& budget)
    : world(source),
      names(world.domain(*world.room_variable())),
      ways(ways_of(world, budget)),
      is_led_to(rooms_led_to(world, ways)),
      mazes(mazes_of(world, ways, budget)),
      contents(names.size()) {
  std::map<VariableId, std::string> wanted;
  for (const Subgoal& subgoal : world.subgoals) {
    const auto role_of = [&](const Test& one) { return world.variables[one.variable].role; };
    const auto test = std::ranges::find(subgoal.when, Role::place, role_of);
    if (test == subgoal.when.end()) continue;
    wanted[test->variable] = bare(subgoal.name);
    if (!test->negated && test->values.size() == 1 && test->values.front() < names.size())
      contents[test->values.front()].is_destination = true;
  }
  for (const VariableId id : world.variables.ids()) {
    if (const auto room = starting_room(world, id); room && wanted.contains(id)) {
      contents[*room].subgoals.push_back(wanted[id]);
    } else if (room) {
      contents[*room].things.push_back(bare(thing_of(world, id).name));
    } else if (const auto later = wanted.contains(id) ? room_of_first_sight(world, id) : std::nullopt) {
      contents[*later].subgoals.push_back(in_brackets(wanted[id]));
    }
  }
}

const Maze* RoomIndex::maze_of(Value room) const {
  const auto maze = std::ranges::find_if(mazes, [&](const Maze& one) { return one.keys.contains(room); });
  return maze == mazes.end() ? nullptr : &*maze;
}

std::string RoomIndex::key_of(const char* preposition, Value room) const {
  const Maze* maze = maze_of(room);
  return maze != nullptr ? spaced({preposition, maze->keys.at(room)}) : "";
}

std::string RoomIndex::name_of(Value room) const {
  const Maze* maze = maze_of(room);
  return spaced({as_heading(maze != nullptr ? maze->region : names[room].name), key_of("", room)});
}

}  // namespace clew
