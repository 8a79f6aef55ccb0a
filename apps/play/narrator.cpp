#include "apps/play/narrator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "apps/play/digest.hpp"
#include "support/text.hpp"
#include "worlds/model/interpreter.hpp"
#include "worlds/model/phrasing.hpp"

namespace clew::play {
namespace {

void add_passage(Passage::Kind kind, std::string text, Passages& told) {
  if (!text.empty()) told.push_back({kind, std::move(text)});
}

void list_things(const Model& model, const State& state, Passages& told) {
  if (const std::vector<std::string> things = things_here(model, state); !things.empty())
    told.push_back({Passage::Kind::aside, fmt::format("Here: {}.", listed(things))});
}

}  // namespace

Narrator::Narrator(const Model& model)
    : model_(&model),
      room_(model.has_quiescence ? std::nullopt : model.room_variable()),
      has_things_(std::ranges::any_of(model.variables, &Variable::is_thing)),
      is_told_(model.prose.size()) {}

void Narrator::open(Passages& told) {
  add_passage(Passage::Kind::heading, model_->about.title, told);
  add_passage(Passage::Kind::aside, model_->about.byline, told);
  add_passage(Passage::Kind::prose, model_->about.intro, told);
  room_ ? enter_room(model_->start, told) : look(model_->start, told);
}

void Narrator::look(const State& state, Passages& told) const {
  if (!room_ || !has_things_) {
    for (std::string& line : digest_lines(*model_, state))
      told.push_back({Passage::Kind::prose, std::move(line)});
    return;
  }
  add_passage(Passage::Kind::heading, model_->domain(*room_)[state[*room_]].name, told);
  if (const auto prose = description_at(state))
    add_passage(Passage::Kind::prose, model_->prose[*prose].first, told);
  list_things(*model_, state, told);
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
    const std::vector<std::string> changes = phrase_changes(*model_, before, after);
    told.push_back({Passage::Kind::aside,
                    changes.empty() ? "Nothing happens." : fmt::format("[{}]", fmt::join(changes, "; "))});
  }
  if (const Ending* ending = ending_of(*model_, after)) {
    add_passage(Passage::Kind::heading, ending->title, told);
    add_passage(Passage::Kind::prose, ending->text, told);
  }
}

void Narrator::tell(ProseId id, Passages& told) {
  const Prose& prose = model_->prose[id];
  add_passage(Passage::Kind::prose, is_told_[id] && prose.later ? *prose.later : prose.first, told);
  is_told_[id] = true;
}

void Narrator::enter_room(const State& state, Passages& told) {
  add_passage(Passage::Kind::heading, model_->domain(*room_)[state[*room_]].name, told);
  if (const auto prose = description_at(state)) tell(*prose, told);
  list_things(*model_, state, told);
}

std::optional<ProseId> Narrator::description_at(const State& state) const {
  return state[*room_] < model_->rooms.size() ? model_->rooms[state[*room_]].description : std::nullopt;
}

}  // namespace clew::play
