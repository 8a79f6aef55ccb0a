#pragma once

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

}  // namespace clew
