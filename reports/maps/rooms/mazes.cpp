#include "reports/maps/rooms/room_index.hpp"

#include <set>

namespace clew {
namespace {

constexpr std::size_t kFewestRoomsOfAMaze = 6;
constexpr std::size_t kMostMazesNamed = 5;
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

Strings row_for(const RoomIndex& places, const Maze& maze, Value room, const Strings& columns) {
  Strings row(columns.size());
  row.front() = maze.keys.at(room);
  Strings remarks;
  if (places.world.rooms[room].region != maze.region) remarks.push_back(bare(places.names[room].name));
  for (const std::string& name : places.contents[room].subgoals) remarks.push_back(spaced({"★", name}));
  append_all(remarks, places.contents[room].things);
  for (const RoomWay& way : places.ways) {
    if (way.from != room || !way.to) continue;
    const bool stays = maze.keys.contains(*way.to);
    const auto column = std::find(columns.begin() + 1, columns.end(), short_word(way.word));
    if (column != columns.end()) {
      std::string& entry = row[static_cast<std::size_t>(column - columns.begin())];
      entry = spaced({entry, stays ? maze.keys.at(*way.to) : "→"}, "/");
    }
    if (!stays || column == columns.end() || !way.terms.empty())
      remarks.push_back(spaced({short_word(way.word), "→", places.name_of(*way.to), way.terms}));
  }
  row.push_back(spaced(remarks, "; "));
  return row;
}

}  // namespace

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

void add_maze_tables(const RoomIndex& places, Map& map, Budget& budget) {
  Strings titles;
  for (const Maze& maze : places.mazes) {
    Map::Inset& table = map.insets.emplace_back(Map::Inset{as_heading(maze.region), maze.region, {""}});
    for (const char* word : {"N", "NE", "E", "SE", "S", "SW", "W", "NW", "U", "D"}) {
      const auto is_used = [&](const RoomWay& way) {
        return way.from && way.to && maze.keys.contains(*way.from) && short_word(way.word) == word;
      };
      if (std::ranges::any_of(places.ways, is_used)) table.columns.emplace_back(word);
    }
    for (const Value room : maze.rooms) {
      budget.require();
      table.rows.push_back(row_for(places, maze, room, table.columns));
    }
    table.columns.emplace_back();
    titles.push_back(in_quotes(maze.region) + ' ' + in_brackets(counted(maze.rooms.size(), "room")));
  }
  if (titles.empty()) return;
  map.folded.push_back(
      "Folded: a maze is one box, with a table of its exits: " + some_of(titles, kMostMazesNamed) + '.');
}

}  // namespace clew
