#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "worlds/model/interpreter.hpp"
#include "worlds/model/task.hpp"

namespace clew {

/// One move of a trace: an action and, if chance gives it several results, which of them.
struct Choice {
  ActionId action{};
  std::uint32_t result = 0;

  bool operator==(const Choice&) const = default;
};

using Trace = std::vector<Choice>;

/// Of the moves from one state, the one at `position`.
[[nodiscard]] inline Choice choice_among(const std::vector<Move>& moves, std::size_t position) {
  Choice choice{moves[position].action};
  while (choice.result < position && moves[position - choice.result - 1].action == choice.action)
    ++choice.result;
  return choice;
}

/// The state that `trace` leads to from `state`, by the interpreter.
/// Throws std::logic_error if a move is not an edge, which means that an engine is wrong.
[[nodiscard]] State replay(const Task& task, State state, const Trace& trace);
/// The same, with each state on the way: `start` first, and one more for each move.
[[nodiscard]] std::vector<State> states_along(const Task& task, State start, const Trace& trace);

[[nodiscard]] std::vector<std::string> labels_of(const Task& task, const Trace& trace);

}  // namespace clew
