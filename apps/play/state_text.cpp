#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "apps/play/narrator.hpp"
#include "apps/play/turns.hpp"
#include "support/text.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew::play {
namespace {

std::string on_one_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return printable(trimmed(text));
}

}  // namespace

std::vector<std::string> things_here(const World& world, const State& state) {
  std::vector<std::string> names;
  const auto room = world.room_variable();
  if (!room) return names;
  for (const VariableId id : world.variables.ids()) {
    const Variable& variable = world.variables[id];
    if (variable.role == Role::place && state[id] == state[*room]) names.push_back(variable.name);
    if (variable.role == Role::floor && variable.room == state[*room] && state[id] != 0)
      names.push_back(world.variables[variable.thing].name);
  }
  return names;
}

std::vector<std::string> things_carried(const World& world, const State& state) {
  std::vector<std::string> names;
  for (const VariableId id : world.variables.ids()) {
    if (world.variables[id].is_thing() && state[id] == carried_value(world, id))
      names.push_back(world.variables[id].name);
  }
  return names;
}

std::vector<std::string> state_lines(const World& world, const State& state) {
  std::vector<std::string> lines;
  const auto add = [&](std::string_view heading, const std::vector<std::string>& items) {
    if (!items.empty()) lines.push_back(on_one_line(fmt::format("{}: {}", heading, fmt::join(items, "; "))));
  };
  std::vector<std::string> flags;
  std::vector<std::string> facts;
  std::vector<std::string> values;
  for (const VariableId id : world.variables.ids()) {
    const Variable& variable = world.variables[id];
    const Value value = state[id];
    const DomainValue& named = world.domain(id)[value];
    const Role role = variable.is_stand_in ? Role::rivals : variable.role;
    if (role == Role::room) {
      add("Room", {named.name});
      const auto prose = value < world.rooms.size() ? world.rooms[value].description : std::nullopt;
      if (prose && !world.prose[*prose].first.empty()) add("Description", {world.prose[*prose].first});
    } else if (role == Role::flag && value != 0) {
      flags.push_back(variable.name);
    } else if (role == Role::fact && value != 0) {
      facts.push_back(value == 1 ? variable.id : fmt::format("{} ({} times)", variable.id, named.name));
    } else if (role == Role::rivals && named.kind == DomainValue::Kind::plain) {
      facts.push_back(named.id);
    } else if ((role == Role::counter || role == Role::choice) &&
               (value != 0 || world.start[id] != 0 || world.is_gauge(id))) {
      values.push_back(fmt::format("{} is {}", variable.name, named.name));
    }
  }
  add("Here", things_here(world, state));
  add("Carrying", things_carried(world, state));
  add("Flags", flags);
  std::ranges::sort(facts);
  add("Facts", facts);
  add("Values", values);
  if (const Ending* ending = ending_of(world, state)) add(ending->won ? "Won" : "Lost", {ending->id});
  return lines;
}

std::string state_and_choices(const World& world, const State& state) {
  std::string text;
  for (const std::string& line : state_lines(world, state)) text += fmt::format("{}\n", line);
  const std::vector<std::string> choices = choices_at(world, state);
  if (!choices.empty()) text += "Actions:\n";
  for (const std::string& choice : choices) text += fmt::format("- {}\n", choice);
  return text;
}

}  // namespace clew::play
