#include "apps/play/narrator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/text.hpp"
#include "worlds/model/interpreter.hpp"
#include "worlds/model/phrasing.hpp"

namespace clew::play {
namespace {

void add_passage(Passage::Kind kind, std::string text, Passages& told) {
  if (!text.empty()) told.push_back({kind, std::move(text)});
}

}  // namespace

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
  if (!room_ || !has_things_) {
    for (std::string& line : state_lines(*world_, state))
      told.push_back({Passage::Kind::state, std::move(line)});
    return;
  }
  Narrator(*world_).enter_room(state, told);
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
