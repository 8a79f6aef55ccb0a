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

/// Calls `visit` with each step, its case and its action.
template <class Visit>
void for_each_case_step(const World& world, const Visit& visit) {
  for (const Action& action : world.actions) {
    for (const Case& option : action.cases) {
      for (const Outcome& outcome : option.outcomes) {
        for (const Step& step : outcome.steps) visit(step, option, action);
      }
    }
  }
}

/// Whether a thing is only ever in the room where it starts, or nowhere.
bool stays_put(const World& world, VariableId thing) {
  bool stays = world.domain(thing)[world.start[thing]].kind == DomainValue::Kind::plain;
  for_each_case_step(world, [&](const Step& step, const Case&, const Action&) {
    if (step.kind == Step::Kind::say || step.variable != thing) return;
    stays =
        stays && step.kind == Step::Kind::set &&
        (step.value == world.start[thing] || world.domain(thing)[step.value].kind == DomainValue::Kind::gone);
  });
  return stays;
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

class WayFinder {
 public:
  WayFinder(const World& world, ActionId id, Budget& budget)
      : world_(world), room_(*world.room_variable()), id_(id), budget_(budget) {}

  std::vector<RoomWay> find() && {
    for (const Case& option : world_.actions[id_].cases) add(option);
    std::vector<RoomWay> ways = ways_;
    const std::string& label = world_.actions[id_].label;
    for (RoomWay& way : ways) {
      way.word = label.starts_with("go ") ? label.substr(3) : label;
      const auto goes_there_anyway = [&](const RoomWay& other) {
        return other.detour.empty() && other.from == way.from && other.to == way.to;
      };
      if (!way.detour.empty() && (way.to == way.from || std::ranges::any_of(ways_, goes_there_anyway)))
        way.to.reset();
      if (!way.to) drop_what_any_way_needs(way);
      way.bearing = bearing_of(way.word);
      const long least = std::max(1L, std::lround(100 * way.least_chance));
      const long most = std::max(1L, std::lround(100 * way.most_chance));
      const std::string chance =
          least < most ? fmt::format("{}–{}%", least, most) : fmt::format("{}%", least);
      way.terms = spaced({brief_words(world_, way.needs), least < 100 ? chance : ""}, ", ");
    }
    return ways;
  }

 private:
  /// Leaves what sets a detour apart from the action's plain ways.
  void drop_what_any_way_needs(RoomWay& detour) const {
    for (const RoomWay& plain : ways_) {
      if (!plain.detour.empty() || plain.from != detour.from || plain.needs.size() != 1) continue;
      for (Condition& needs : detour.needs)
        std::erase_if(needs, [&](const Test& test) { return has_test(plain.needs.front(), test); });
    }
  }

  /// The chance of each room, or of none.
  [[nodiscard]] std::map<std::optional<Value>, double> targets_of(const Case& option) const {
    const auto weight_of = [](const Outcome& outcome) { return outcome.weight_from ? 1.0 : outcome.weight; };
    double whole = 0;
    for (const Outcome& outcome : option.outcomes) whole += weight_of(outcome);
    std::map<std::optional<Value>, double> targets;
    for (const Outcome& outcome : option.outcomes) {
      if (weight_of(outcome) == 0) continue;
      std::set<std::optional<Value>> rooms{std::nullopt};
      for (const Step& step : outcome.steps) {
        if (step.kind != Step::Kind::set || step.variable != room_) continue;
        if (step.when.empty()) rooms.clear();
        rooms.insert(step.value);
      }
      for (const std::optional<Value>& room : rooms) targets[room] += weight_of(outcome) / whole;
    }
    return targets;
  }

  void add(const Case& option) {
    auto targets = targets_of(option);
    if (option.detour.empty()) targets.erase(std::nullopt);
    if (targets.empty() || contradicts_itself(option.when)) return;
    budget_.require();
    const Values rooms = rooms_where(world_, world_.actions[id_], option);
    std::vector<std::optional<Value>> sources(1);
    if (rooms.size() <= kMostRoomsOfAWay) sources.assign(rooms.begin(), rooms.end());
    Condition needs = option.when;
    std::erase_if(needs, [&](const Test& test) {
      return test.variable == room_ || world_.variables[test.variable].role == Role::mark;
    });
    for (const std::optional<Value>& from : sources) {
      for (const auto& [to, chance] : targets) {
        if (to != from || !option.detour.empty())
          merge({id_, from, to, {needs}, chance, chance, option.detour});
      }
    }
  }

  /// Where `other` is `needs` but for the opposite of one test, that test decides nothing.
  void drop_what_makes_no_odds(Condition& needs, const Condition& other) const {
    for (auto test = needs.begin(); test != needs.end(); ++test) {
      const auto is_met = [&](const Test& one) { return has_test(needs, one) || is_opposite(one, *test); };
      if (!asks_no_more(other, needs) && std::ranges::all_of(other, is_met)) return (void)needs.erase(test);
    }
  }

  [[nodiscard]] bool is_opposite(const Test& a, const Test& b) const {
    bool covers_all = a.variable == b.variable && !a.same_as && !b.same_as;
    for (Value value = 0; covers_all && value < world_.domain(a.variable).size(); ++value)
      covers_all = admits(a, value) || admits(b, value);
    return covers_all;
  }

  void merge(RoomWay way) {
    const auto known = std::ranges::find_if(ways_, [&](const RoomWay& other) {
      return std::tie(other.from, other.to, other.detour) == std::tie(way.from, way.to, way.detour);
    });
    if (known == ways_.end()) return ways_.push_back(std::move(way));
    known->least_chance = std::min(known->least_chance, way.least_chance);
    known->most_chance = std::max(known->most_chance, way.most_chance);
    Condition& needs = way.needs.front();
    for (const Condition& old : known->needs) drop_what_makes_no_odds(needs, old);
    if (std::ranges::any_of(known->needs, [&](const Condition& old) { return asks_no_more(old, needs); }))
      return;
    std::erase_if(known->needs, [&](const Condition& old) { return asks_no_more(needs, old); });
    known->needs.push_back(needs);
  }

  const World& world_;
  VariableId room_;
  ActionId id_;
  Budget& budget_;
  std::vector<RoomWay> ways_;
};

}  // namespace

std::vector<RoomWay> ways_of(const World& world, Budget& budget) {
  std::vector<RoomWay> ways;
  for (const ActionId id : world.actions.ids()) append_all(ways, WayFinder(world, id, budget).find());
  return ways;
}

std::vector<bool> rooms_led_to(const World& world, const std::vector<RoomWay>& ways) {
  const VariableId room = *world.room_variable();
  const auto moves = [&](const Step& step) { return step.kind != Step::Kind::say && step.variable == room; };
  bool can_go_anywhere = std::ranges::any_of(world.after_move, moves);
  for_each_case_step(world, [&](const Step& step, const Case&, const Action&) {
    can_go_anywhere = can_go_anywhere || (moves(step) && step.kind != Step::Kind::set);
  });
  std::vector<bool> is_led_to(world.domain(room).size(), can_go_anywhere);
  std::vector<Values> onward(is_led_to.size());
  is_led_to[world.start[room]] = true;
  for (const RoomWay& way : ways) {
    if (way.to && way.from) onward[*way.from].push_back(*way.to);
    if (way.to && !way.from) is_led_to[*way.to] = true;
  }
  return reachable_from(is_led_to, [&](std::size_t from) { return onward[from]; });
}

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

std::optional<Value> room_of_first_sight(const World& world, VariableId thing) {
  std::set<Value> rooms;
  for_each_case_step(world, [&](const Step& step, const Case& option, const Action& action) {
    // A rule that asks where the thing is only moves it.
    if (step.kind == Step::Kind::say || step.variable != thing || mentions(step.when, thing) ||
        mentions(option.when, thing) || mentions(action.offered, thing))
      return;
    const bool is_set = step.kind == Step::Kind::set;
    const DomainValue::Kind kind = is_set ? world.domain(thing)[step.value].kind : DomainValue::Kind::carried;
    if (kind == DomainValue::Kind::plain) rooms.insert(step.value);
    if (kind != DomainValue::Kind::carried) return;
    for (const Value room : rooms_where(world, action, option)) rooms.insert(room);
  });
  return rooms.size() == 1 ? std::optional(*rooms.begin()) : std::nullopt;
}

}  // namespace clew
