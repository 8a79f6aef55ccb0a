#pragma once

// The meaning of a task. This is the reference: every faster path is tested against it, and it replays
// every trace before that is printed. Keep it plain.

#include <vector>

#include "worlds/model/task.hpp"

namespace clew {

/// An edge, seen from the state that it leaves.
struct Move {
  ActionId action{};
  State next;

  bool operator==(const Move&) const = default;
};

[[nodiscard]] bool holds(const Test& test, const State& state);
[[nodiscard]] bool holds(const Condition& condition, const State& state);

/// The ending that `state` is, or null.
[[nodiscard]] const Ending* ending_of(const Task& task, const State& state);

/// The case that `action` takes in `state`, or null if it is not offered or no case holds.
[[nodiscard]] const Case* case_taken(const Action& action, const State& state);

[[nodiscard]] bool can_happen(const Outcome& outcome, const State& state);

/// What `step`, which adds, makes of `value`.
[[nodiscard]] Value value_after_add(const Task& task, const Step& step, Value value);

/// The state after `outcome`. The steps that ran, narration included, are appended to `ran`.
[[nodiscard]] State state_after(const Task& task, const Outcome& outcome, State state,
                                std::vector<const Step*>* ran = nullptr);

/// Appends the edges of one action: one for each distinct result that differs from `state`.
void append_moves(const Task& task, ActionId action, const State& state, std::vector<Move>& moves);

/// Every edge from `state`, in the order of the actions. An ending has none.
[[nodiscard]] std::vector<Move> moves_from(const Task& task, const State& state);

}  // namespace clew
