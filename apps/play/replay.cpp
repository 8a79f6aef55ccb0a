#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "apps/play/game.hpp"
#include "checker/checker.hpp"
#include "support/text.hpp"
#include "worlds/model/building.hpp"
#include "worlds/model/interpreter.hpp"
#include "worlds/moves_file.hpp"
#include "worlds/phrasing.hpp"

namespace clew::play {
namespace {

void note_change(const World& world, const State& before, const State& state, Transcript::Step& step) {
  step.changed = before != state;
  step.changes = phrase_changes(world, before, state);
  if (const Ending* ending = ending_of(world, state)) step.ending = ending->id;
  const bool has_rounds = world.has_rounds();
  for (const VariableId id : world.variables.ids()) {
    const Variable& variable = world.variables[id];
    const DomainValue& value = world.domain(id)[state[id]];
    if (variable.role == Role::room) step.room = value.id;
    if (variable.role == Role::place) step.places.emplace_back(variable.id, value.id);
    if (value.kind == DomainValue::Kind::carried) step.inventory.push_back(variable.id);
    if (variable.role == Role::flag && state[id] != 0) step.flags.push_back(variable.id);
    if (variable.role == Role::fact) step.facts.insert(step.facts.end(), state[id], variable.id);
    if ((variable.role == Role::rivals || variable.is_stand_in) && value.kind == DomainValue::Kind::plain)
      step.facts.push_back(value.id);
    const bool is_on_show =
        variable.role == Role::choice || (variable.role == Role::counter && state[id] != 0);
    if (has_rounds && is_on_show) step.facts.push_back(fmt::format("{} = {}", variable.id, value.id));
    if (variable.role == Role::mark && state[id] != 0) step.used_up.push_back(variable.id);
  }
  std::ranges::sort(step.inventory);
  std::ranges::sort(step.flags);
  std::ranges::sort(step.facts);
}

/// What the author wrote. A step gives the rest in fields of its own.
std::vector<std::string> prose_among(Passages told) {
  std::vector<std::string> said;
  for (Passage& passage : told) {
    if (passage.kind == Passage::Kind::prose || passage.kind == Passage::Kind::title)
      said.push_back(std::move(passage.text));
  }
  return said;
}

/// It keeps room to write the steps, which takes more memory than they do.
void heed_limits(const Transcript& transcript, Budget& budget) {
  constexpr std::size_t kStepsBetweenReadings = 256;
  constexpr std::size_t kBytesToWriteAnItem = 160;
  constexpr std::size_t kItemsOfAnyStep = 12;
  const std::vector<Transcript::Step>& steps = transcript.steps;
  if (steps.size() % kStepsBetweenReadings != 1) return budget.require();
  const Transcript::Step& last = steps.back();
  budget.require(steps.size() * kBytesToWriteAnItem *
                 (kItemsOfAnyStep + last.places.size() + last.flags.size() + last.facts.size()));
}

void play_into(Transcript& transcript, const World& world, const SourceFile& moves, Budget& budget) {
  Narrator narrator(world);
  Passages told;
  narrator.open(told);
  transcript.opening = prose_among(std::exchange(told, {}));
  play_moves(world, world.start, moves, transcript.diagnostics, [&](const Played& played) {
    heed_limits(transcript, budget);
    narrator.tell_move(played.action, played.before, played.after, played.ran, told);
    transcript.steps.push_back({.action = played.action.label, .said = prose_among(std::exchange(told, {}))});
    note_change(world, played.before, played.after, transcript.steps.back());
  });
}

void type_into(Transcript& transcript, const World& world, const SourceFile& moves, Budget& budget) {
  const std::unique_ptr<Session> session = begin_session(world, moves);
  transcript.opening = session->opening();
  State before = session->state();
  State after = before;
  type_lines(*session, moves, transcript.diagnostics, [&](Span line, const Session::Reply& reply) {
    heed_limits(transcript, budget);
    const std::string typed(trimmed(moves.text(line)));
    if (reply.is_answer && transcript.steps.empty()) {
      transcript.opening.push_back(fmt::format("> {}", typed));
      return extend(transcript.opening, reply.said);
    }
    Transcript::Step step{.action = typed};
    if (reply.is_answer) {
      Transcript::Step& asked = transcript.steps.back();
      step = {.action = asked.action, .said = asked.said, .answers = joined(asked.answers, {typed})};
      step.said.push_back(fmt::format("> {}", typed));
      transcript.steps.pop_back();
    } else {
      before = after;
    }
    after = session->state();
    extend(step.said, reply.said);
    note_change(world, before, after, step);
    if (auto carried = session->carried()) step.inventory = std::move(*carried);
    step.snapshot = session->snapshot();
    step.score = session->score();
    transcript.steps.push_back(std::move(step));
  });
}

}  // namespace

Transcript replay_world(const Request& request, const std::string& moves_path) {
  Transcript transcript{.world = request.world};
  const auto world = compile_world(request, transcript.diagnostics);
  Budget budget(request.limits);
  try {
    const auto moves = SourceFile::read(moves_path, transcript.diagnostics, &budget);
    if (!world || !moves) return transcript;
    (world->front_end ? type_into : play_into)(transcript, *world, *moves, budget);
  } catch (const OutOfBudget&) {
    transcript.diagnostics.push_back(
        file_error(moves_path, "stopped",
                   fmt::format("the replay was stopped by: {}, after {}", name_of(budget.reason()),
                               counted(transcript.steps.size(), "move"))));
    transcript.steps.clear();
  }
  return transcript;
}

}  // namespace clew::play
