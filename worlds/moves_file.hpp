#pragma once

#include <functional>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "support/diagnostic.hpp"
#include "worlds/front_end.hpp"
#include "worlds/source/source_file.hpp"
#include "worlds/world.hpp"

namespace clew {

/// A task's actions by their labels. Case and spacing are free, and a label is matched as it is printed, so
/// that even one with a line break in it can be typed.
class ActionNames {
 public:
  /// `task` must outlive it.
  explicit ActionNames(const Task& task);

  [[nodiscard]] std::span<const ActionId> all_named(std::string_view line) const;
  /// Of those, it prefers one that is on offer, then one that is spelt just so, and then one that changes
  /// `state`.
  [[nodiscard]] std::optional<ActionId> best_named(std::string_view line, const State& state) const;
  /// The same, if that is on offer.
  [[nodiscard]] std::optional<ActionId> on_offer(std::string_view line, const State& state) const;

 private:
  const Task* task_;
  std::unordered_map<std::string, std::vector<ActionId>> by_words_;
};

[[nodiscard]] bool changes_state(const Task& task, ActionId action, const State& state);

/// One line of a moves file, played.
struct Played {
  Span line;
  const Action& action;
  const State& before;
  const State& after;
  const std::vector<const Step*>& ran;
};

/// Plays a file of one move a line from `start`, and gives the state at the end.
///
/// Case and spacing are free; blank lines and lines that start with # are skipped. A move whose guard
/// fails is played, and changes nothing. Gives nothing, with errors, for every line that names no action,
/// and for the first that is not on offer or comes after an ending.
std::optional<State> play_moves(const World& world, const State& start, const SourceFile& moves,
                                Diagnostics& diagnostics, const std::function<void(const Played&)>& on_move);

/// A new game of a world that has a front end, into which `moves` will be typed.
[[nodiscard]] std::unique_ptr<Session> begin_session(const World& world, const SourceFile& moves);

/// Types each line of `moves` into `session`, but for blank ones and those that start with #. No line is an
/// error. The doubts that the session is left with become warnings, each at the line that raised it.
void type_lines(Session& session, const SourceFile& moves, Diagnostics& diagnostics,
                const std::function<void(Span line, const Session::Reply& reply)>& on_line);

/// A move of `--after`, and the state that it leaves.
struct Precedent {
  std::string label;
  Span line;
  State after;
};

/// By play_moves() or, if the world has a front end, by type_lines(). A line that it does not understand
/// draws a warning. Throws OutOfBudget.
[[nodiscard]] std::optional<std::vector<Precedent>> play_opening(const World& world, const SourceFile& moves,
                                                                 Diagnostics& diagnostics, Budget& budget);

}  // namespace clew
