#include "reports/maps/views/contents.hpp"

#include <fmt/format.h>

#include <map>

#include "reports/maps/views/phrases.hpp"
#include "reports/maps/views/ways.hpp"

namespace clew {

std::vector<Contents> contents_of(const Model& model) {
  std::vector<Contents> rooms(model.domain(*model.room_variable()).size());
  std::map<VariableId, std::string> prizes;
  for (const Prize& prize : model.prizes) {
    const auto test = std::ranges::find(prize.home, Role::place,
                                        [&](const Test& one) { return model.variables[one.variable].role; });
    if (test == prize.home.end()) continue;
    prizes[test->variable] = bare(prize.name);
    if (!test->negated && test->values.size() == 1 && test->values.front() < rooms.size())
      rooms[test->values.front()].is_home = true;
  }
  for (const VariableId id : model.variables.ids()) {
    const Variable& variable = model.variables[id];
    if (variable.role == Role::floor && model.start[id] != 0)
      rooms[variable.room].things.push_back(bare(model.variables[variable.thing].name));
    if (variable.role != Role::place) continue;
    const auto prize = prizes.find(id);
    if (model.start[id] >= rooms.size()) {
      const auto room = prize == prizes.end() ? std::nullopt : room_of_first_sight(model, id);
      if (room) rooms[*room].prizes.push_back(fmt::format("({})", prize->second));
    } else if (prize == prizes.end()) {
      rooms[model.start[id]].things.push_back(bare(variable.name));
    } else {
      rooms[model.start[id]].prizes.push_back(prize->second);
    }
  }
  return rooms;
}

}  // namespace clew
