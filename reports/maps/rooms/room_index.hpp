#pragma once

// The maps of rooms: plain_map.cpp is for a small world, and wall_map.cpp for a large one. They draw on what
// is declared here: the ways between rooms, the mazes, and what lies where. The world must have rooms.

#include <map>

#include "engine/analysis/flat_task.hpp"
#include "reports/maps/layout/layout.hpp"
#include "reports/maps/map.hpp"
#include "reports/maps/views/map_builder.hpp"

namespace clew {

/// One action's move between two rooms, or its detour.
struct RoomWay {
  ActionId action{};
  std::optional<Value> from;  ///< Missing if it can be taken in many rooms.
  std::optional<Value> to;    ///< Missing for a detour that leads nowhere but where the action would.
  /// Any one will do. Tests that only decide what else happens on the way are not among them.
  std::vector<Condition> needs;
  double least_chance = 1;
  double most_chance = 1;
  std::string detour;
  std::string word;  ///< "north" of "go north".
  std::optional<Bearing> bearing;
  std::string terms;  ///< What it needs, and how likely it is.
};

/// The rooms in which `option`, a case of `action`, may be taken.
[[nodiscard]] Values rooms_where(const World& world, const Action& action, const Case& option);

/// Nothing if the variable places no thing in a room at the start.
[[nodiscard]] std::optional<Value> starting_room(const World& world, VariableId thing);

/// A region that no drawing can make plain: its rooms have much the same name, and over a quarter of its
/// exits do not lead back the way they came.
struct Maze {
  std::string region;
  /// The region's own, and then any of no region that lie among them, such as dead ends.
  Values rooms;
  std::map<Value, std::string> keys;  ///< A short name for each: a number, or for the latter a letter.
};

/// No room is in two.
[[nodiscard]] std::vector<Maze> mazes_of(const World& world, const std::vector<RoomWay>& ways,
                                         Budget& budget);

/// A world's rooms and ways, and what a wall map calls them.
struct RoomIndex {
  struct Contents {
    Strings subgoals;  ///< The things that they ask for. One that only turns up there later is in brackets.
    Strings things;
    bool is_destination = false;  ///< Some such thing must be brought here.
  };

  /// `source` must have rooms, and outlive this.
  RoomIndex(const World& source, Budget& budget);

  const World& world;
  const Domain& names;
  /// Read from the cases alone: nothing is searched or flattened. In the order of the actions. A move that
  /// leaves the player in the room is none, unless it is a detour.
  const std::vector<RoomWay> ways;
  /// By room: false if no chain of `ways` or other steps leads there from the start, whatever they need.
  const std::vector<bool> is_led_to;
  const std::vector<Maze> mazes;
  std::vector<Contents> contents;  ///< By room.

  /// Null if it is in none.
  [[nodiscard]] const Maze* maze_of(Value room) const;
  /// "from 12" of "from" and a room in a maze, and otherwise nothing.
  [[nodiscard]] std::string key_of(const char* preposition, Value room) const;
  [[nodiscard]] std::string name_of(Value room) const;
};

/// A table for each maze, with a row for each room and a column for each bearing.
void add_maze_tables(const RoomIndex& places, Map& map, Budget& budget);

}  // namespace clew
