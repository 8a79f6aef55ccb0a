#include "reports/maps/rooms/room_index.hpp"

#include <set>

namespace clew {
namespace {

constexpr std::size_t kFewestRoomsOfAMaze = 6;
// Without those that look like digits.
constexpr std::string_view kKeyLetters = "abcdefghjkmnpqrstuvwxyz";

std::size_t end_of_stem(const std::string& name) { return name.find_last_not_of("0123456789") + 1; }

bool look_alike(const std::set<Value>& rooms, const Domain& names) {
  std::set<std::string> stems;
  for (const Value room : rooms) stems.insert(names[room].name.substr(0, end_of_stem(names[room].name)));
  return 2 * stems.size() <= rooms.size();
}

bool is_twisty(const std::set<Value>& rooms, const std::vector<RoomWay>& ways) {
  std::set<std::tuple<Value, Value, Cell>> steps;
  for (const RoomWay& way : ways) {
    if (way.bearing && way.from && way.to && rooms.contains(*way.from) && rooms.contains(*way.to))
      steps.emplace(*way.from, *way.to, way.bearing->step);
  }
  const auto true_steps = static_cast<std::size_t>(std::ranges::count_if(steps, [&](const auto& one) {
    return steps.contains({std::get<1>(one), std::get<0>(one), -std::get<2>(one)});
  }));
  return rooms.size() >= kFewestRoomsOfAMaze && 4 * true_steps < 3 * steps.size();
}

/// Whether `room` is entered from `maze`, and most of the rooms that it leads to are there.
bool lies_among(Value room, const Values& maze, const std::vector<RoomWay>& ways) {
  const auto is_inside = [&](Value one) { return std::ranges::count(maze, one) > 0; };
  std::set<Value> onward;
  bool is_entered = false;
  for (const RoomWay& way : ways) {
    if (way.from == room && way.to) onward.insert(*way.to);
    is_entered = is_entered || (way.to == room && way.from && is_inside(*way.from));
  }
  return is_entered && 2 * static_cast<std::size_t>(std::ranges::count_if(onward, is_inside)) > onward.size();
}

/// Rooms keep the numbers that their names end in, if those tell them apart.
void number_rooms(Maze& maze, const Domain& names) {
  constexpr std::size_t kMostDigits = 3;
  std::map<int, Value> numbered;
  for (const Value room : maze.rooms) {
    const std::string& name = names[room].name;
    const std::string digits = name.substr(end_of_stem(name));
    if (!digits.empty() && digits.size() <= kMostDigits) numbered.emplace(std::stoi(digits), room);
  }
  if (numbered.size() < maze.rooms.size()) {
    numbered.clear();
    for (const Value room : maze.rooms) numbered.emplace(static_cast<int>(numbered.size()) + 1, room);
  }
  maze.rooms.clear();
  for (const auto& [number, room] : numbered)
    maze.keys[maze.rooms.emplace_back(room)] = std::to_string(number);
}

/// No room is in two.
std::vector<Maze> mazes_of(const World& world, const std::vector<RoomWay>& ways, Budget& budget) {
  const VariableId here = *world.room_variable();
  std::map<std::string, std::set<Value>> regions;
  for (Value room = 0; room < world.rooms.size(); ++room) regions[world.rooms[room].region].insert(room);
  std::vector<Maze> mazes;
  std::set<Value> outside;
  for (const auto& [region, rooms] : regions) {
    budget.require();
    if (region.empty() || !look_alike(rooms, world.domain(here)) || !is_twisty(rooms, ways)) {
      outside.insert(rooms.begin(), rooms.end());
    } else {
      number_rooms(mazes.emplace_back(Maze{region, {rooms.begin(), rooms.end()}}), world.domain(here));
    }
  }
  for (Maze& maze : mazes) {
    for (const char letter : kKeyLetters) {
      const auto next = std::ranges::find_if(outside, [&](Value room) {
        budget.require();
        return room != world.start[here] && world.rooms[room].region.empty() &&
               lies_among(room, maze.rooms, ways);
      });
      if (next == outside.end()) break;
      maze.keys[maze.rooms.emplace_back(*next)] = std::string(1, letter);
      outside.erase(next);
    }
  }
  return mazes;
}

}  // namespace

RoomIndex::RoomIndex(const World& source, Budget& budget)
    : world(source),
      names(world.domain(*world.room_variable())),
      ways(ways_of(world, budget)),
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
