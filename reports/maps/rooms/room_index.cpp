#include "reports/maps/rooms/room_index.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reports/maps/views/phrases.hpp"

namespace clew {

Gazetteer::Gazetteer(const World& checked, Budget& budget)
    : world(checked),
      names(checked.domain(*checked.room_variable())),
      ways(ways_of(checked, budget)),
      mazes(mazes_of(checked, ways, budget)),
      contents(contents_of(checked)) {}

const Maze* Gazetteer::maze_of(Value room) const {
  const auto maze = std::ranges::find_if(mazes, [&](const Maze& one) { return one.keys.contains(room); });
  return maze == mazes.end() ? nullptr : &*maze;
}

std::string Gazetteer::name_of(Value room) const {
  const Maze* maze = maze_of(room);
  return maze != nullptr ? spaced({as_heading(maze->region), maze->keys.at(room)})
                         : as_heading(names[room].name);
}

std::string Gazetteer::source_of(const RoomWay& way) const {
  const Maze* maze = maze_of(*way.from);
  return maze != nullptr ? fmt::format("from {}", maze->keys.at(*way.from)) : "";
}

std::string Gazetteer::terms_of(const RoomWay& way) const {
  const long least = std::max(1L, std::lround(100 * way.least_chance));
  const long most = std::max(1L, std::lround(100 * way.most_chance));
  const std::string chance = least < most ? fmt::format("{}–{}%", least, most) : fmt::format("{}%", least);
  return spaced({brief_words(world, way.needs), least < 100 ? chance : ""}, ", ");
}

}  // namespace clew
