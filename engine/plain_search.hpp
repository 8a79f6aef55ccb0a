#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "support/budget.hpp"
#include "worlds/model/task.hpp"

namespace clew {

/// A small state space written out in full. States are in breadth-first order, so the first is the start.
struct PlainSpace {
  struct Edge {
    std::size_t from;
    std::size_t to;
    ActionId action;
  };

  std::vector<State> states;
  std::vector<std::size_t> depths;
  std::vector<Edge> edges;  ///< In order of `from`, then of action.

  /// Which states lead to one that `goals` marks, those included.
  [[nodiscard]] std::vector<bool> reaching(std::vector<bool> goals) const;
};

/// Everything reachable from `start`, by the interpreter alone; nothing if that is over `max_states`.
[[nodiscard]] std::optional<PlainSpace> plain_search(const Task& task, const State& start,
                                                     std::size_t max_states, Budget* budget = nullptr);

/// For a state from which what `requirement` asks for cannot be reached: whether it is certainly stuck. Where
/// that takes a play that never ends, one is sought among a few thousand states.
[[nodiscard]] bool is_shown_stuck(const Task& task, Requirement requirement, const State& start,
                                  Budget& budget);

}  // namespace clew
