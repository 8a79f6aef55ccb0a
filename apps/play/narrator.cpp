#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "apps/play/game.hpp"
#include "support/text.hpp"
#include "worlds/model/interpreter.hpp"
#include "worlds/phrasing.hpp"

namespace clew::play {
namespace {

void add_passage(Passage::Kind kind, std::string text, Passages& told) {
  if (!text.empty()) told.push_back({kind, std::move(text)});
}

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

}  // namespace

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
    std::string line = fmt::format("{}: {}", heading, fmt::join(items, "; "));
    std::ranges::replace(line, '\n', ' ');
    if (!items.empty()) lines.push_back(printable(trimmed(line)));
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

Narrator::Narrator(const World& world)
    : world_(&world),
      room_(world.own_room()),
      has_things_(std::ranges::any_of(world.variables, &Variable::is_thing)),
      is_told_(world.prose.size()) {}

void Narrator::open(Passages& told) {
  add_passage(Passage::Kind::title, world_->about.title, told);
  add_passage(Passage::Kind::aside, world_->about.byline, told);
  add_passage(Passage::Kind::prose, world_->about.intro, told);
  room_ ? enter_room(world_->start, told) : look(world_->start, told);
}

void Narrator::look(const State& state, Passages& told) const {
  if (room_ && has_things_) return Narrator(*world_).enter_room(state, told);
  for (std::string& line : state_lines(*world_, state))
    told.push_back({Passage::Kind::state, std::move(line)});
}

void Narrator::tell_move(const Action& action, const State& before, const State& after,
                         const std::vector<const Step*>& ran, Passages& told) {
  const std::size_t earlier = told.size();
  // Walking in is told before what happens there; a verb is told before where it leads.
  const bool has_moved = room_ && before[*room_] != after[*room_];
  if (has_moved && !action.object) enter_room(after, told);
  for (const Step* step : ran) {
    if (step->kind == Step::Kind::say) tell(step->prose, told);
  }
  if (has_moved && action.object) enter_room(after, told);
  // Where there are no things, the game is in its facts and numbers, which prose does not tell.
  if (told.size() == earlier || !has_things_) {
    const std::vector<std::string> changes = phrase_changes(*world_, before, after);
    told.push_back({Passage::Kind::aside,
                    changes.empty() ? "Nothing happens." : fmt::format("[{}]", fmt::join(changes, "; "))});
  }
  if (const Ending* ending = ending_of(*world_, after)) {
    add_passage(Passage::Kind::title, world_->epilogue_of(*ending).title, told);
    add_passage(Passage::Kind::prose, world_->epilogue_of(*ending).text, told);
  }
}

void Narrator::tell(ProseId id, Passages& told) {
  const Prose& prose = world_->prose[id];
  add_passage(Passage::Kind::prose, is_told_[id] && prose.later ? *prose.later : prose.first, told);
  is_told_[id] = true;
}

void Narrator::enter_room(const State& state, Passages& told) {
  add_passage(Passage::Kind::room, world_->domain(*room_)[state[*room_]].name, told);
  const Value room = state[*room_];
  if (room < world_->rooms.size() && world_->rooms[room].description)
    tell(*world_->rooms[room].description, told);
  if (const std::vector<std::string> things = things_here(*world_, state); !things.empty())
    told.push_back({Passage::Kind::aside, fmt::format("Here: {}.", listed(things))});
}

}  // namespace clew::play
