#pragma once

// Where a model's actions take the player, read from its cases alone: nothing is searched or flattened.
// The model must have rooms.

#include <optional>
#include <string>
#include <vector>

#include "engine/analysis/flat_task.hpp"
#include "worlds/model/world.hpp"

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
};

/// In the order of the actions. A move that leaves the player in the room is none, unless it is a detour.
[[nodiscard]] std::vector<RoomWay> ways_of(const World& world, Budget& budget);

/// By room: false if no chain of `ways` or other steps leads there from the start, whatever they need.
[[nodiscard]] std::vector<bool> rooms_led_to(const World& world, const std::vector<RoomWay>& ways);

/// The rooms in which `option`, a case of `action`, may be taken.
[[nodiscard]] Values rooms_where(const World& world, const Action& action, const Case& option);

/// Where a thing that starts nowhere turns up, if that can only be one room.
[[nodiscard]] std::optional<Value> room_of_first_sight(const World& world, VariableId thing);

}  // namespace clew
