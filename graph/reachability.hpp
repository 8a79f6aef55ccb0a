#pragma once

// Passes over an ActionGraph: backward reachability, and shortest paths.

#include <functional>
#include <optional>

#include "graph/action_graph.hpp"
#include "graph/state_set.hpp"

namespace clew {

/// Adds to `goals` every state from which some sequence of edges leads into it. Throws OutOfBudget, after
/// which a second call carries on from what the first had found.
///
/// Every state that was never expanded must be among the goals, since it may lead anywhere.
/// Chance counts as choice here, so the answer means "can win", not "will win". The set is the same for
/// any thread count. Time is linear in states plus edges, while memory allows.
///
/// If the first sweeps find next to nothing, `shortcut` is called with the most states that are worth finding
/// by other means. It may add to `goals`, and returns whether that is now all.
void add_states_reaching(const ActionGraph& graph, StateSet& goals, Sweeper& sweeper,
                         const std::function<bool(std::size_t)>& shortcut = {});

/// Adds to `goals` every state from which every sequence of edges leads into it: each that has an edge, and
/// none but to `goals` or to another such state. The rest is as for add_states_reaching().
void add_states_forced_into(const ActionGraph& graph, StateSet& goals, Sweeper& sweeper);

/// One move: a state, and which edge of its row is taken.
struct Hop {
  StateId from;
  std::uint32_t edge;
};

/// The first layer that holds a state of `set` or, without `members`, one outside it.
[[nodiscard]] std::optional<std::size_t> first_layer_with(const ActionGraph& graph, const StateSet& set,
                                                          bool members, Sweeper& sweeper);

/// A shortest path from the start to a state that `is_target` in layer `depth`, which must hold one.
/// No parent is stored, so this reads the rows of every layer above.
///
/// Of several, it is the one that takes the earliest edge of each row. Rows are in the order of the task's
/// actions, so the choice depends on no id, and on no thread count.
[[nodiscard]] std::vector<Hop> path_from_start(const ActionGraph& graph,
                                               const std::function<bool(StateId)>& is_target,
                                               std::size_t depth, Sweeper& sweeper);

}  // namespace clew
