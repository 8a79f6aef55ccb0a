#pragma once

// The symbolic engine holds sets of states as decision diagrams, and never looks at them one by one.
//
//   forest, level_index                  the diagrams, and counts and values of one set
//   encoding, variable_order, relations  a task's variables as levels, and its rules as relations on them
//   transition_system                    images, and reachability by saturation
//   routes                               traces
//   invariant                            backward search, for when the reachable set is too large

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "engine/effort.hpp"
#include "engine/state_space.hpp"

namespace clew {

struct SymbolicOptions {
  /// A world of more states gets only `route_steps` of work for its shortest traces, and then any traces.
  std::uint64_t always_shortest_up_to = kCountableStates;
  std::uint64_t route_steps = 16'000'000;
  /// Without it, the count of edges is 0.
  bool counts_edges = true;
  /// Another way to the shortest win, which is tried first. It gives nothing if it cannot tell cheaply.
  std::function<std::optional<Trace>()> quick_win;
  /// Searches backward, inside an invariant (invariant.hpp). Which states are stuck is exact. But there are
  /// no counts and no quotient; a fatal move that is hard to reach may be left out; a cause may have a fact
  /// to spare; and a feature may pass for met.
  bool by_invariant = false;
};

/// Finds every reachable state, as a decision diagram, on this thread. `task` and `effort` must outlive the
/// result. Throws OutOfBudget and Outpaced: there is no partial result.
[[nodiscard]] std::unique_ptr<StateSpace> solve_symbolically(const Task& task, SymbolicOptions options,
                                                             Effort& effort);

}  // namespace clew
