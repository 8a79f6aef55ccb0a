#pragma once

#include <map>
#include <string>
#include <vector>

#include "reports/maps/rooms/ways.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// A region that no drawing can make plain: its rooms have much the same name, and over a quarter of its
/// exits do not lead back the way they came.
struct Maze {
  std::string region;
  /// The region's own, and then any of no region that lie among them, such as dead ends.
  std::vector<Value> rooms;
  std::map<Value, std::string> keys;  ///< A short name for each: a number, or for the latter a letter.
};

/// No room is in two.
[[nodiscard]] std::vector<Maze> mazes_of(const World& world, const std::vector<RoomWay>& ways,
                                         Budget& budget);

}  // namespace clew
