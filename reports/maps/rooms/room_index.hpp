#pragma once

#include "reports/maps/rooms/contents.hpp"
#include "reports/maps/rooms/mazes.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// A world's rooms and ways, and what a wall map calls them.
struct Gazetteer {
  /// `checked` must have rooms, and outlive this.
  Gazetteer(const World& checked, Budget& budget);

  const World& world;
  const Domain& names;
  const std::vector<RoomWay> ways;
  const std::vector<Maze> mazes;
  const std::vector<Contents> contents;

  /// Null if it is in none.
  [[nodiscard]] const Maze* maze_of(Value room) const;
  [[nodiscard]] std::string name_of(Value room) const;
  /// "from 12" for a way out of a maze, and otherwise nothing.
  [[nodiscard]] std::string source_of(const RoomWay& way) const;
  /// What it needs, and how likely it is.
  [[nodiscard]] std::string terms_of(const RoomWay& way) const;
};

}  // namespace clew
