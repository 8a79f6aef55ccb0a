#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "graph/action_graph.hpp"
#include "graph/state_set.hpp"

namespace clew {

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
