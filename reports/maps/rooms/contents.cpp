#include "reports/maps/rooms/contents.hpp"

#include <fmt/format.h>

#include <map>

#include "reports/maps/views/phrases.hpp"
#include "reports/maps/rooms/ways.hpp"

namespace clew {

std::vector<Contents> contents_of(const World& world) {
  std::vector<Contents> rooms(world.domain(*world.room_variable()).size());
  std::map<VariableId, std::string> prizes;
  for (const Subgoal& prize : world.subgoals) {
    const auto test = std::ranges::find(prize.when, Role::place,
                                        [&](const Test& one) { return world.variables[one.variable].role; });
    if (test == prize.when.end()) continue;
    prizes[test->variable] = bare(prize.name);
    if (!test->negated && test->values.size() == 1 && test->values.front() < rooms.size())
      rooms[test->values.front()].is_home = true;
  }
  for (const VariableId id : world.variables.ids()) {
    const Variable& variable = world.variables[id];
    if (variable.role == Role::floor && world.start[id] != 0)
      rooms[variable.room].things.push_back(bare(world.variables[variable.thing].name));
    if (variable.role != Role::place) continue;
    const auto prize = prizes.find(id);
    if (world.start[id] >= rooms.size()) {
      const auto room = prize == prizes.end() ? std::nullopt : room_of_first_sight(world, id);
      if (room) rooms[*room].prizes.push_back(fmt::format("({})", prize->second));
    } else if (prize == prizes.end()) {
      rooms[world.start[id]].things.push_back(bare(variable.name));
    } else {
      rooms[world.start[id]].prizes.push_back(prize->second);
    }
  }
  return rooms;
}

}  // namespace clew
