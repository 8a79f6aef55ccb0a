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

}  // namespace clew
