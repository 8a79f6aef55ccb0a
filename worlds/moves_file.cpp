#include "worlds/moves_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"
#include "worlds/model/interpreter.hpp"
#include "worlds/phrasing.hpp"
#include "worlds/source/diagnostic_log.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostMovesListed = 8;

std::string moves_here(const World& world, const State& state) {
  std::vector<std::string> labels;
  for (const Move& move : moves_from(world, state))
    labels.push_back(in_quotes(world.actions[move.action].label));
  if (labels.empty()) return "no move changes anything here";
  if (labels.size() > kMostMovesListed) {
    labels.resize(kMostMovesListed);
    labels.back() = "more";
  }
  return "here you can try " + listed(labels, "or");
}

std::string why_not_offered(const World& world, const Action& action, const State& state,
                            bool has_namesakes) {
  const Test& failed =
      *std::ranges::find_if(action.offered, [&](const Test& test) { return !holds(test, state); });
  const auto room = world.room_variable();
  std::string reason = phrase(world, failed.variable, {state[failed.variable]});
  if (room && failed.variable != room && !has_namesakes)
    reason += ", and " + phrase(world, *room, {state[*room]});
  return fmt::format("{} is not on offer: {}", in_quotes(action.label), reason);
}

bool is_move(const Session& session, std::string_view line) {
  const std::string_view words = trimmed(line);
  return words.empty() ? !line.empty() && session.heeds_spaces() : !words.starts_with('#');
}

}  // namespace

bool changes_state(const Task& task, ActionId action, const State& state) {
  std::vector<Move> moves;
  append_moves(task, action, state, moves);
  return !moves.empty();
}

ActionNames::ActionNames(const Task& task) : task_(&task) {
  for (const ActionId id : task.actions.ids())
    by_words_[as_typed(printable(task.actions[id].label))].push_back(id);
}

std::span<const ActionId> ActionNames::all_named(std::string_view line) const {
  const auto named = by_words_.find(as_typed(line));
  return named != by_words_.end() ? named->second : std::span<const ActionId>();
}

std::optional<ActionId> ActionNames::best_named(std::string_view line, const State& state) const {
  const std::span<const ActionId> named = all_named(line);
  if (named.empty()) return std::nullopt;
  return std::ranges::max(named, {}, [&](ActionId id) {
    const Action& action = task_->actions[id];
    return std::tuple(holds(action.offered, state),
                      line.find(printable(action.label)) != std::string_view::npos,
                      changes_state(*task_, id, state));
  });
}

std::optional<ActionId> ActionNames::on_offer(std::string_view line, const State& state) const {
  const std::optional<ActionId> best = best_named(line, state);
  return best && holds(task_->actions[*best].offered, state) ? best : std::nullopt;
}

std::optional<State> play_moves(const World& world, const State& start, const SourceFile& moves,
                                Diagnostics& diagnostics, const std::function<void(const Played&)>& on_move) {
  DiagnosticLog log(moves);
  const ActionNames names(world);
  std::vector<std::string_view> labels;
  for (const Action& action : world.actions) labels.push_back(action.label);
  State state = start;
  const auto play = [&](Span line) {
    const std::string_view typed = moves.text(line);
    const std::string words = as_typed(typed);
    if (words.empty()) return;
    const auto named = names.best_named(typed, state);
    if (!named) {
      if (words.starts_with('#')) return;
      std::string hint = log.suggest(words, labels);
      if (hint.empty() && !log.failed()) hint = moves_here(world, state);
      return log.error(line, "unknown-move", "this world has no move " + in_quotes(words), hint);
    }
    if (log.failed()) return;  // The state is no longer known.
    if (ending_of(world, state) != nullptr)
      return log.error(line, "move-after-ending", "the game has already ended");
    const Action& action = world.actions[*named];
    if (!holds(action.offered, state)) {
      return log.error(line, "move-not-offered",
                       why_not_offered(world, action, state, names.all_named(typed).size() > 1),
                       moves_here(world, state));
    }

    std::vector<const Step*> ran;
    const State before = state;
    if (const Case* taken = case_taken(action, state)) {
      const auto outcome =
          std::ranges::find_if(taken->outcomes, [&](const Outcome& o) { return can_happen(o, state); });
      if (outcome != taken->outcomes.end()) state = state_after(world, *outcome, state, &ran);
    }
    on_move({line, action, before, state, ran});
  };
  std::optional<State> end;
  try {
    for (std::uint32_t line = 1; line <= moves.line_count(); ++line) play(moves.line(line));
    if (!log.failed()) end = state;
  } catch (const DiagnosticLog::GaveUp&) {
    end.reset();
  }
  log.hand_over(diagnostics);
  return end;
}

std::unique_ptr<Session> begin_session(const World& world, const SourceFile& moves) {
  std::unique_ptr<Session> session = world.front_end->begin(world);
  std::vector<std::string> lines;
  for (std::uint32_t number = 1; number <= moves.line_count(); ++number) {
    const std::string_view line = moves.text(moves.line(number));
    if (is_move(*session, line)) lines.push_back(as_typed(line));
  }
  session->foresee(lines);
  return session;
}

void type_lines(Session& session, const SourceFile& moves, Diagnostics& diagnostics,
                const std::function<void(Span line, const Session::Reply& reply)>& on_line) {
  std::unordered_map<std::string, Span> raised_at;
  for (std::uint32_t number = 1; number <= moves.line_count(); ++number) {
    const Span line = moves.line(number);
    if (!is_move(session, moves.text(line))) continue;
    on_line(line, session.enter(as_typed(moves.text(line))));
    for (const std::string& doubt : session.doubts()) raised_at.try_emplace(doubt, line);
  }
  for (const std::string& doubt : session.doubts())
    diagnostics.push_back({Severity::warning, "beyond-the-model", doubt, moves.locate(raised_at[doubt])});
}

std::optional<std::vector<Precedent>> play_opening(const World& world, const SourceFile& moves,
                                                   Diagnostics& diagnostics, Budget& budget) {
  std::vector<Precedent> played;
  if (!world.front_end) {
    const auto note = [&](const Played& move) {
      budget.require();
      played.push_back({move.action.label, move.line, move.after});
    };
    return play_moves(world, world.start, moves, diagnostics, note) ? std::optional(std::move(played))
                                                                    : std::nullopt;
  }
  const std::unique_ptr<Session> session = begin_session(world, moves);
  type_lines(*session, moves, diagnostics, [&](Span line, const Session::Reply& reply) {
    budget.require();
    played.push_back({as_typed(moves.text(line)), line, session->state()});
    if (reply.is_puzzled) {
      diagnostics.push_back({Severity::warning, "unknown-move", "the game does not understand this line here",
                             moves.locate(line), reply.said.empty() ? "" : "it says: " + reply.said.front()});
    }
  });
  return played;
}

}  // namespace clew
