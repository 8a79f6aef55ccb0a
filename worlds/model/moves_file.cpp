#include "worlds/model/moves_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "support/text.hpp"
#include "worlds/model/interpreter.hpp"
#include "worlds/model/phrasing.hpp"
#include "worlds/source/diagnostic_log.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostMovesListed = 8;

class Player {
 public:
  Player(const World& world, State start, DiagnosticLog& log)
      : world_(world), log_(log), state_(std::move(start)), names_(world) {
    for (const Action& action : world.actions) labels_.push_back(action.label);
  }

  void play(Span line, const std::function<void(const Played&)>& on_move) {
    const std::string_view typed = log_.file().text(line);
    const std::string words = as_typed(typed);
    if (words.empty()) return;
    const auto named = names_.best_named(typed, state_);
    if (!named) {
      if (words.starts_with('#')) return;
      std::string hint = log_.suggest(words, labels_);
      if (hint.empty() && !log_.failed()) hint = moves_here();
      return log_.error(line, "unknown-move", fmt::format("this world has no move {}", in_quotes(words)),
                        hint);
    }
    if (log_.failed()) return;  // The state is no longer known.
    if (ending_of(world_, state_) != nullptr) {
      return log_.error(line, "move-after-ending", "the game has already ended");
    }
    const Action& action = world_.actions[*named];
    if (!holds(action.offered, state_)) return refuse(line, action, names_.all_named(typed).size());

    std::vector<const Step*> ran;
    const State before = state_;
    if (const Case* taken = case_taken(action, state_)) {
      const auto outcome =
          std::ranges::find_if(taken->outcomes, [&](const Outcome& o) { return can_happen(o, state_); });
      if (outcome != taken->outcomes.end()) state_ = state_after(world_, *outcome, state_, &ran);
    }
    on_move({line, action, before, state_, ran});
  }

  [[nodiscard]] const State& state() const { return state_; }

 private:
  [[nodiscard]] std::string moves_here() const {
    std::vector<std::string> labels;
    for (const Move& move : moves_from(world_, state_)) {
      labels.push_back(in_quotes(world_.actions[move.action].label));
    }
    if (labels.empty()) return "no move changes anything here";
    if (labels.size() > kMostMovesListed) {
      labels.resize(kMostMovesListed);
      labels.back() = "more";
    }
    return "here you can try " + listed(labels, "or");
  }

  void refuse(Span line, const Action& action, std::size_t namesakes) {
    const Test& failed =
        *std::ranges::find_if(action.offered, [&](const Test& test) { return !holds(test, state_); });
    const auto room = world_.room_variable();
    std::string reason = phrase(world_, failed.variable, {state_[failed.variable]});
    if (room && failed.variable != room && namesakes == 1) {
      reason += ", and " + phrase(world_, *room, {state_[*room]});
    }
    log_.error(line, "move-not-offered",
               fmt::format("{} is not on offer: {}", in_quotes(action.label), reason), moves_here());
  }

  const World& world_;
  DiagnosticLog& log_;
  State state_;
  ActionNames names_;
  std::vector<std::string_view> labels_;
};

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
  Player player(world, start, log);
  std::optional<State> end;
  try {
    for (std::uint32_t line = 1; line <= moves.line_count(); ++line) player.play(moves.line(line), on_move);
    if (!log.failed()) end = player.state();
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
